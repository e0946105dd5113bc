/* The Cardwave C ABI. Generated from crates/ffi/src; see docs/engines.md.
 *
 * A function that returns CwStatus has changed nothing unless it returns CW_STATUS_OK, and
 * cw_last_error() then says why. Texts are UTF-8 and end in a zero byte. Every pointer must be null
 * or valid; a null one is an error. A battle may move between threads, but only one may use it at a time. */

#ifndef CARDWAVE_H
#define CARDWAVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a call came out. Later versions may add codes.
typedef enum {
  CW_STATUS_OK = 0,
  // A null pointer, a text that is not UTF-8, or a number that means nothing here.
  CW_STATUS_BAD_ARGUMENT = 1,
  CW_STATUS_BAD_BUNDLE = 2,
  CW_STATUS_BAD_SETUP = 3,
  CW_STATUS_BAD_SAVE = 4,
  // The battle does not allow that now. The message is fit for a player.
  CW_STATUS_REFUSED = 5,
  // A bug in Cardwave. The battle can only be freed.
  CW_STATUS_INTERNAL = 6,
  // The live link could not be opened, or this build has none.
  CW_STATUS_NO_LINK = 7,
} CwStatus;

// What a battle needs next.
typedef enum {
  // A play, an activation or the end of the turn, unless the battle is over.
  CW_AWAITING_INPUT = 0,
  // Another call to `cw_battle_run`.
  CW_AWAITING_STEPS = 1,
  // `cw_battle_choose`.
  CW_AWAITING_CHOICE = 2,
  // `cw_battle_tick`.
  CW_AWAITING_TIMER = 3,
  // `cw_battle_release`, or `cw_battle_tick` until the gate times out.
  CW_AWAITING_GATE = 4,
} CwAwaiting;

typedef enum {
  CW_ACTION_KIND_PLAY = 0,
  CW_ACTION_KIND_ACTIVATE = 1,
  CW_ACTION_KIND_END_TURN = 2,
  CW_ACTION_KIND_USE_POTION = 3,
} CwActionKind;

// One battle, and the events that have not been taken yet.
typedef struct CwBattle CwBattle;

// A loaded bundle. Threads may share one.
typedef struct CwContent CwContent;

// A unit, card, status, relic or potion of one battle. 0 is none.
typedef uint32_t CwEntity;

// Something that the side whose turn it is may do now.
typedef struct {
  CwActionKind kind;
  // The card to play, the potion to use, or the card or unit with the ability.
  CwEntity subject;
  // For a card or a potion, if it takes one.
  CwEntity target;
  // For an activation.
  uint32_t ability;
} CwAction;

// What the open Choice asks for. Its prompt and options are in the state.
typedef struct {
  CwEntity chooser;
  uint32_t options;
  uint32_t fewest;
  uint32_t most;
  bool can_skip;
} CwChoice;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". Do not free it.
const char *cw_version(void);

// Why this thread's last failed call failed. It lasts until the next one that fails. Do not free it.
const char *cw_last_error(void);

// If that call was refused, a word for why that never changes, such as "not_enough_energy". Otherwise it is empty.
const char *cw_last_refusal(void);

// Frees a text that a function here gave out. Null is fine.
void cw_text_free(char *text);

// Zeroed memory for arguments, for a host that has no other way to get it, such as JavaScript. Null if there is none.
uint8_t *cw_alloc(size_t bytes);

// Frees what `cw_alloc` gave, with the same size. Null is fine.
void cw_free(uint8_t *memory, size_t bytes);

// A scenario that plays the battle again up to now, if its setup had `"record": true`. Free it with `cw_text_free`.
CwStatus cw_battle_recording(CwBattle *battle,
                             char **scenario);

// Lists this game under a name in the editors of the same user, which can then follow its battles.
// It starts threads and listens on loopback until the game ends. A second call does nothing.
CwStatus cw_link_open(const char *name);

// Runs until the wave ends or needs something, or for at most `steps` steps if that is not 0.
// After a cue it awaits steps, so that the game can hold a gate before it calls again.
CwStatus cw_battle_run(CwBattle *battle, uint32_t steps, CwAwaiting *awaiting);

// Plays a card from the hand. `target` may be 0 if the card takes none, or only one is legal.
CwStatus cw_battle_play(CwBattle *battle, CwEntity card, CwEntity target);

// Activates an ability of a card or unit, by its place among that one's "abilities" in the state.
CwStatus cw_battle_activate(CwBattle *battle, CwEntity holder, uint32_t ability);

CwStatus cw_battle_end_turn(CwBattle *battle);

// Answers the open Choice with places among its options, from 0. With a count of 0 it skips, and `picks` may be null.
CwStatus cw_battle_choose(CwBattle *battle,
                          const uint32_t *picks,
                          size_t count);

// Lets time pass for the timer or gate that the wave is at, if any.
CwStatus cw_battle_tick(CwBattle *battle, double seconds);

// Holds an animation gate, so that a Wait on it pauses.
CwStatus cw_battle_hold(CwBattle *battle, const char *gate);

CwStatus cw_battle_release(CwBattle *battle, const char *gate);

// Says whether anyone can answer a Choice. Without a presenter, each is skipped.
CwStatus cw_battle_set_presenter(CwBattle *battle, bool present);

// Uses a potion from the belt. `target` may be 0 if the potion takes none, or only one is legal.
CwStatus cw_battle_use_potion(CwBattle *battle, CwEntity potion, CwEntity target);

// `cw_battle_use_potion`, refused unless the potion is `player`'s.
CwStatus cw_battle_use_potion_as(CwBattle *battle,
                                 CwEntity player,
                                 CwEntity potion,
                                 CwEntity target);

// Throws a potion away, at any time.
CwStatus cw_battle_discard_potion(CwBattle *battle, CwEntity potion);

// Moves a relic or potion to a place among its like, from 0, at any time. Relics react in this order.
CwStatus cw_battle_move_item(CwBattle *battle,
                             CwEntity item,
                             uint32_t place);

// Loads the text of an exported bundle, in RON or JSON. Free the result with `cw_content_free`.
CwStatus cw_content_load(const char *bundle, CwContent **content);

// Cards with their texts and figures outside any battle, as a JSON array. Free it with `cw_text_free`.
//
// `deck` is a JSON array as in a setup, or null for every card of the content. `language` may be null too.
CwStatus cw_content_cards(const CwContent *content,
                          const char *deck,
                          const char *language,
                          char **cards);

// The tags of its languages as a JSON array, first the one that it is written in. Free it with `cw_text_free`.
CwStatus cw_content_languages(const CwContent *content,
                              char **languages);

// Has every name, text and refusal given in one of the content's languages, or in "pseudo". It works at any time,
// changes nothing in play, and is not saved.
CwStatus cw_battle_set_language(CwBattle *battle,
                                const char *language);

// Battles that were started from it go on working. Null is fine.
void cw_content_free(CwContent *content);

// Begins a battle; call `cw_battle_run` next. Free it with `cw_battle_free`.
//
// `setup` is a JSON object with any of: "encounter": id, "player": id, "enemies": [id], "allies": [id],
// "deck": [id], "enemy_deck": [id], "hp": number, "statuses": [[id, stacks]], and all that
// `cw_battle_carry_over` gives. With "campaign": id in place of the units, it begins a whole campaign.
CwStatus cw_battle_start(const CwContent *content,
                         const char *setup,
                         uint64_t seed,
                         CwBattle **battle);

// All that lasts, as a JSON setup that needs only its enemies: "hp", "max_hp", "variables", "stats", "deck",
// "relics" and "potions". Free it with `cw_text_free`.
CwStatus cw_battle_carry_over(CwBattle *battle,
                              char **setup);

// The whole battle as a text, at any step. Free it with `cw_text_free`.
CwStatus cw_battle_save(CwBattle *battle, char **save);

// A new battle that goes on from a save. Free it with `cw_battle_free`.
CwStatus cw_battle_load(const CwContent *content, const char *save, CwBattle **battle);

// Moves a battle in progress onto new content, as a save and a load would. If it does not fit, the status is
// `CW_STATUS_BAD_SAVE`, and the battle goes on as it was.
CwStatus cw_battle_reload(CwBattle *battle,
                          const CwContent *content);

// Null is fine.
void cw_battle_free(CwBattle *battle);

// Counts the legal actions, and writes the first `capacity` of them. With a capacity of 0, `actions` may be null.
//
// Ending the turn comes last. There are none during a wave, or once the battle is over.
CwStatus cw_battle_actions(CwBattle *battle,
                           CwAction *actions,
                           size_t capacity,
                           size_t *count);

// Refused if no Choice is open.
CwStatus cw_battle_choice(CwBattle *battle, CwChoice *choice);

// The battle as a JSON object, as the unit `viewer` may see it, or whole for 0. Free it with `cw_text_free`.
CwStatus cw_battle_state(CwBattle *battle,
                         CwEntity viewer,
                         char **state);

// What has happened since the events were last cleared, as a JSON array, for a `viewer` as above. Free it with `cw_text_free`.
//
// With `clear`, they are forgotten afterwards. A game with two viewers clears with the second.
CwStatus cw_battle_events(CwBattle *battle,
                          CwEntity viewer,
                          bool clear,
                          char **events);

// One unit, card, status, relic or potion as JSON, even if it has gone; `null` if `viewer` cannot see it.
// A card's text has its numbers against `target`, if that is not 0. Free it with `cw_text_free`.
CwStatus cw_battle_entity(CwBattle *battle,
                          CwEntity viewer,
                          CwEntity subject,
                          CwEntity target,
                          char **json);

// The cards in the `deck` of the unit `viewer`, by name and with the entity 0, as a JSON array. Free it with `cw_text_free`.
CwStatus cw_battle_deck(CwBattle *battle,
                        CwEntity viewer,
                        char **cards);

// Whom a card or potion would hit and for how much, as a JSON object, without playing it. It is refused as playing it
// would be. Free it with `cw_text_free`.
CwStatus cw_battle_preview(CwBattle *battle,
                           CwEntity subject,
                           CwEntity target,
                           char **preview);

// Has the search bot think for whoever is to decide, and gives its best move so far as a JSON object. Call it until
// that has `"is_done": true`. `budget` is the moves that it plays out in all, or 0 for the usual 7,500, and `slice` is
// how many in this call, or 0 for all. Free it with `cw_text_free`.
CwStatus cw_battle_think(CwBattle *battle,
                         uint32_t budget,
                         uint32_t slice,
                         char **thought);

// `cw_battle_play`, refused unless the card is `player`'s.
CwStatus cw_battle_play_as(CwBattle *battle, CwEntity player, CwEntity card, CwEntity target);

// `cw_battle_activate`, refused unless the card or unit is `player`'s.
CwStatus cw_battle_activate_as(CwBattle *battle,
                               CwEntity player,
                               CwEntity holder,
                               uint32_t ability);

// `cw_battle_end_turn`, refused unless it is `player`'s turn.
CwStatus cw_battle_end_turn_as(CwBattle *battle, CwEntity player);

// `cw_battle_choose`, refused unless the Choice is `player`'s.
CwStatus cw_battle_choose_as(CwBattle *battle,
                             CwEntity player,
                             const uint32_t *picks,
                             size_t count);

// Gives up for `player`'s side, at any time. Call `cw_battle_run` next.
CwStatus cw_battle_concede(CwBattle *battle, CwEntity player);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CARDWAVE_H */
