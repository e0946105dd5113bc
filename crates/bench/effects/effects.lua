-- The effects of effects.ron, as a game that scripts its cards in Lua would write them.
local attack, prick, gain_block, hp, player, enemy = ...
local listeners = { attacked = {}, damage_dealt = {}, block_gained = {} }

local function listen(event, unit, reaction)
  local list = listeners[event][unit] or {}
  listeners[event][unit] = list
  list[#list + 1] = reaction
end

local function raise(event, unit, other)
  local list = listeners[event][unit]
  if list then
    for i = 1, #list do list[i](unit, other) end
  end
end

listen("attacked", enemy, function(unit, attacker) prick(unit, attacker, 1) end)
listen("damage_dealt", player, function(unit)
  gain_block(unit, 2)
  raise("block_gained", unit)
end)
listen("block_gained", player, function() gain_block(enemy, 1) end)

local function scaled(amount, factor) return amount % 3 * factor + 1 end

-- Only `triggers` pays for raising events, though the graphs always do.
return {
  loop = function()
    for i = 0, 99 do attack(player, enemy, i % 3 + 1) end
  end,

  branch = function()
    for i = 0, 99 do
      if hp(enemy) % 2 == 0 then
        attack(player, enemy, 3)
      elseif i % 3 == 0 then
        gain_block(player, 2)
      else
        attack(player, enemy, 1)
      end
    end
  end,

  triggers = function()
    for _ = 0, 99 do
      attack(player, enemy, 3)
      raise("attacked", enemy, player)
      raise("damage_dealt", player, enemy)
    end
  end,

  ["function"] = function()
    for i = 0, 99 do attack(player, enemy, scaled(i, 2)) end
  end,

  arithmetic = function()
    local total = 0
    for i = 0, 99 do total = total + i % 7 end
    attack(player, enemy, total)
  end,
}
