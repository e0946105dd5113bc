// Cardwave for browsers and Node, over the C ABI built for wasm32.

const AWAITING = ["input", "steps", "choice", "timer", "gate"];
const ACTIONS = ["play", "activate", "end_turn", "use_potion"];

/** A call that failed, and changed nothing. `status` is a CwStatus. */
export class CardwaveError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Takes the bytes of cardwave_ffi.wasm, and the text of a bundle. */
export async function load(wasm, bundle) {
  const abi = (await WebAssembly.instantiate(wasm)).instance.exports;
  // Memory may grow in any call, which detaches older views of it.
  const words = (at, count) => new Uint32Array(abi.memory.buffer, at >>> 0, count);
  const read = (at) => {
    const bytes = new Uint8Array(abi.memory.buffer, at >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  };
  const result = abi.cw_alloc(32);

  /** Texts and typed arrays are copied in for the call. Returns the first word of the result. */
  function call(name, ...values) {
    const lent = [];
    const lend = (bytes) => {
      const at = abi.cw_alloc(bytes.length + 1);
      if (at === 0) throw new RangeError("Cardwave is out of memory");
      new Uint8Array(abi.memory.buffer, at >>> 0).set(bytes);
      lent.push([at, bytes.length + 1]);
      return at;
    };
    const pass = (value) =>
      typeof value === "string" ? lend(new TextEncoder().encode(value)) : value?.buffer ? lend(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) : value;
    const status = abi[name](...values.map(pass));
    lent.forEach((memory) => abi.cw_free(...memory));
    if (status !== 0) throw new CardwaveError(status, read(abi.cw_last_error()));
    return words(result, 1)[0];
  }

  function text(name, ...values) {
    const at = call(name, ...values, result);
    const taken = read(at);
    abi.cw_text_free(at);
    return taken;
  }

  function actions(battle) {
    const count = call("cw_battle_actions", battle, 0, 0, result);
    const list = abi.cw_alloc(16 * count);
    call("cw_battle_actions", battle, list, count, result);
    const all = Array.from({ length: count }, (_, place) => {
      const [kind, subject, target, ability] = words(list + 16 * place, 4);
      return { kind: ACTIONS[kind], subject, target, ability };
    });
    abi.cw_free(list, 16 * count);
    return all;
  }

  const wrap = (battle) => ({
    run: (steps = 0) => AWAITING[call("cw_battle_run", battle, steps, result)],
    actions: () => actions(battle),
    play: (card, target = 0) => void call("cw_battle_play", battle, card, target),
    activate: (holder, ability) => void call("cw_battle_activate", battle, holder, ability),
    usePotion: (potion, target = 0) => void call("cw_battle_use_potion", battle, potion, target),
    discardPotion: (potion) => void call("cw_battle_discard_potion", battle, potion),
    moveItem: (item, place) => void call("cw_battle_move_item", battle, item, place),
    endTurn: () => void call("cw_battle_end_turn", battle),
    choose: (picks) => void call("cw_battle_choose", battle, Uint32Array.from(picks), picks.length),
    /** The same inputs for one player, refused if they are another's to make. */
    seat: (player) => ({
      play: (card, target = 0) => void call("cw_battle_play_as", battle, player, card, target),
      activate: (holder, ability) => void call("cw_battle_activate_as", battle, player, holder, ability),
      usePotion: (potion, target = 0) => void call("cw_battle_use_potion_as", battle, player, potion, target),
      endTurn: () => void call("cw_battle_end_turn_as", battle, player),
      choose: (picks) => void call("cw_battle_choose_as", battle, player, Uint32Array.from(picks), picks.length),
      concede: () => void call("cw_battle_concede", battle, player),
    }),
    tick: (seconds) => void call("cw_battle_tick", battle, seconds),
    hold: (gate) => void call("cw_battle_hold", battle, gate),
    release: (gate) => void call("cw_battle_release", battle, gate),
    setPresenter: (present) => void call("cw_battle_set_presenter", battle, present),
    /** JSON text, as are the events. */
    state: (viewer = 0) => text("cw_battle_state", battle, viewer),
    entity: (entity, viewer = 0, target = 0) => text("cw_battle_entity", battle, viewer, entity, target),
    events: (viewer = 0, clear = true) => text("cw_battle_events", battle, viewer, clear),
    /** JSON text: a setup that needs only its enemies. */
    carryOver: () => text("cw_battle_carry_over", battle),
    save: () => text("cw_battle_save", battle),
    free() {
      abi.cw_battle_free(battle);
      battle = 0;
    },
  });

  const content = call("cw_content_load", bundle, result);
  return {
    start: (setup, seed) => wrap(call("cw_battle_start", content, JSON.stringify(setup), BigInt(seed), result)),
    load: (save) => wrap(call("cw_battle_load", content, save, result)),
  };
}
