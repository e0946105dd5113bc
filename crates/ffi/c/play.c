/* Plays whole battles and prints their events: play BUNDLE SETUP_JSON SEEDS
 * At every Choice it saves the battle and goes on from the loaded copy.
 * The examples for other languages and engines make the same moves, and print the same events. */
#include <stdio.h>
#include <stdlib.h>

#include "cardwave.h"

enum { MOST_ACTIONS = 256, CONCEDED_SEED = 3, CONCEDED_MOVE = 2, PLAYER = 1 };

static void check(CwStatus status) {
    if (status != CW_STATUS_OK) {
        fprintf(stderr, "error %d: %s\n", (int)status, cw_last_error());
        exit(1);
    }
}

static char *read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = size < 0 ? NULL : calloc((size_t)size + 1, 1);
    if (!text || fseek(file, 0, SEEK_SET) != 0 || fread(text, 1, (size_t)size, file) != (size_t)size) {
        perror(path);
        exit(1);
    }
    fclose(file);
    return text;
}

static void print_and_free(char *text) {
    puts(text);
    cw_text_free(text);
}

static CwBattle *reloaded(const CwContent *content, CwBattle *battle) {
    char *save;
    check(cw_battle_save(battle, &save));
    cw_battle_free(battle);
    check(cw_battle_load(content, save, &battle));
    cw_text_free(save);
    return battle;
}

static void answer(CwBattle *battle) {
    CwChoice choice;
    check(cw_battle_choice(battle, &choice));
    uint32_t *picks = calloc(choice.fewest, sizeof *picks);
    for (uint32_t place = 0; picks && place < choice.fewest; place++) picks[place] = place;
    check(cw_battle_choose(battle, picks, choice.fewest));
    free(picks);
}

/* False once the battle is over. The turn ends only when nothing else is legal. */
static bool act(CwBattle *battle, size_t moves) {
    CwAction actions[MOST_ACTIONS];
    size_t count;
    check(cw_battle_actions(battle, actions, MOST_ACTIONS, &count));
    if (count == 0) return false;
    CwAction action = actions[(count == 1 ? 0 : moves % (count - 1)) % MOST_ACTIONS];
    switch (action.kind) {
    case CW_ACTION_KIND_PLAY: check(cw_battle_play(battle, action.subject, action.target)); break;
    case CW_ACTION_KIND_ACTIVATE: check(cw_battle_activate(battle, action.subject, action.ability)); break;
    case CW_ACTION_KIND_USE_POTION: check(cw_battle_use_potion(battle, action.subject, action.target)); break;
    default: check(cw_battle_end_turn(battle));
    }
    return true;
}

static void play(const CwContent *content, const char *setup, uint64_t seed) {
    CwBattle *battle;
    char *text;
    check(cw_battle_start(content, setup, seed, &battle));
    for (size_t moves = 0;;) {
        CwAwaiting awaiting;
        check(cw_battle_run(battle, 0, &awaiting));
        check(cw_battle_events(battle, 0, true, &text));
        print_and_free(text);
        if (awaiting != CW_AWAITING_INPUT && awaiting != CW_AWAITING_CHOICE) {
            check(cw_battle_tick(battle, 0.25));
            continue;
        }
        if (seed == CONCEDED_SEED && moves == CONCEDED_MOVE) {
            check(cw_battle_concede(battle, PLAYER));
        } else if (awaiting == CW_AWAITING_CHOICE) {
            battle = reloaded(content, battle);
            answer(battle);
        } else if (!act(battle, moves)) {
            break;
        }
        moves++;
    }
    check(cw_battle_state(battle, 0, &text));
    print_and_free(text);
    check(cw_battle_carry_over(battle, &text));
    print_and_free(text);
    cw_battle_free(battle);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: play BUNDLE SETUP_JSON SEEDS\n");
        return 2;
    }
    CwContent *content;
    char *bundle = read_file(argv[1]);
    check(cw_content_load(bundle, &content));
    free(bundle);
    for (int seed = 0; seed < atoi(argv[3]); seed++) play(content, argv[2], (uint64_t)seed);
    cw_content_free(content);
    return 0;
}
