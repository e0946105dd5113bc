// Cardwave for browsers and Node, over the C ABI built for wasm32. It gives JSON as text; index.ts parses it.

const AWAITING = /** @type {const} */ (["input", "steps", "choice", "timer", "gate"]);
const ACTIONS = /** @type {const} */ (["play", "activate", "end_turn", "use_potion"]);
const ACTION_BYTES = 16;

/** @typedef {number | bigint | boolean | string | ArrayBufferView} Argument */
/** @typedef {Record<string, (...values: unknown[]) => number> & { memory: WebAssembly.Memory }} Abi */

/** A call that failed, and changed nothing. `status` is a CwStatus. */
export class CardwaveError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   * @param {string} code For a refusal, a word that never changes, such as "not_enough_energy".
   */
  constructor(status, message, code = "") {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** @type {(value: unknown, what: string, wanted: string) => TypeError} */
const wrong = (value, what, wanted) => new TypeError(`${what} must be ${wanted}, and is the ${typeof value} ${String(value)}`);

/** Wasm would take any other value for some number or pointer. @type {(value: unknown, what: string) => number} */
function whole(value, what) {
  const number = value ?? 0;
  if (typeof number !== "number" || number !== number >>> 0) throw wrong(value, what, "a whole number from 0");
  return number;
}

/** @type {(value: unknown, what: string) => string | ArrayBufferView} */
function textual(value, what) {
  if (typeof value !== "string" && !ArrayBuffer.isView(value)) throw wrong(value, what, "a text");
  return value;
}

/** @type {(seed: number | bigint) => bigint} */
function seedOf(seed) {
  const wanted = "a whole number, or past 2^53 a bigint";
  if (typeof seed === "number" ? !Number.isInteger(seed) : typeof seed === "undefined") throw wrong(seed, "the seed", wanted);
  return BigInt(seed);
}

/** @type {(picks: ArrayLike<number>) => [Uint32Array, number]} */
function picksOf(picks) {
  if (typeof picks?.length !== "number" || typeof picks === "string") throw wrong(picks, "the picks", "an array");
  return [Uint32Array.from(picks, (pick) => whole(Number(pick), "a pick")), picks.length];
}

/** Calls into the module, with the memory that arguments and results need. */
class Module {
  /** @param {Abi} abi */
  constructor(abi) {
    this.abi = abi;
    this.result = abi.cw_alloc(32);
  }

  /** Memory may grow in any call, which detaches older views of it. @type {(at: number, count: number) => Uint32Array} */
  words(at, count) {
    return new Uint32Array(this.abi.memory.buffer, at >>> 0, count);
  }

  /** @type {(at: number) => string} */
  read(at) {
    const bytes = new Uint8Array(this.abi.memory.buffer, at >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Texts and typed arrays are copied in. Returns the first word of the result. @type {(name: string, ...values: Argument[]) => number} */
  call(name, ...values) {
    /** @type {[number, number][]} */
    const lent = [];
    /** @type {(bytes: Uint8Array) => number} */
    const lend = (bytes) => {
      const at = this.abi.cw_alloc(bytes.length + 1);
      if (at === 0) throw new RangeError("Cardwave is out of memory");
      new Uint8Array(this.abi.memory.buffer, at >>> 0).set(bytes);
      lent.push([at, bytes.length + 1]);
      return at;
    };
    /** @type {(value: Argument) => unknown} */
    const pass = (value) => {
      if (typeof value === "string") return lend(new TextEncoder().encode(value));
      return ArrayBuffer.isView(value) ? lend(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) : value;
    };
    const status = this.abi[name](...values.map(pass));
    lent.forEach((memory) => this.abi.cw_free(...memory));
    if (status !== 0) throw new CardwaveError(status, this.read(this.abi.cw_last_error()), this.read(this.abi.cw_last_refusal()));
    return this.words(this.result, 1)[0];
  }

  /** For a function whose last argument is its result. @type {(name: string, ...values: Argument[]) => number} */
  number(name, ...values) {
    return this.call(name, ...values, this.result);
  }

  /** @type {(name: string, ...values: Argument[]) => string} */
  text(name, ...values) {
    const at = this.number(name, ...values);
    const taken = this.read(at);
    this.abi.cw_text_free(at);
    return taken;
  }

  /** @param {number} battle */
  actions(battle) {
    const count = this.number("cw_battle_actions", battle, 0, 0);
    const list = this.abi.cw_alloc(ACTION_BYTES * count);
    this.number("cw_battle_actions", battle, list, count);
    const all = Array.from({ length: count }, (_, place) => {
      const [kind, subject, target, ability] = this.words(list + ACTION_BYTES * place, 4);
      return { kind: ACTIONS[kind], subject, target, ability };
    });
    this.abi.cw_free(list, ACTION_BYTES * count);
    return all;
  }
}

/**
 * What a player can do. Each is given to `give`, by the name of its function in C.
 * @param {(name: string, ...values: Argument[]) => void} give
 */
const inputs = (give) => ({
  /** @type {(card: number, target?: number) => void} */
  play: (card, target) => give("play", whole(card, "the card"), whole(target, "the target")),
  /** @type {(holder: number, ability: number) => void} */
  activate: (holder, ability) => give("activate", whole(holder, "the holder"), whole(ability, "the ability")),
  /** @type {(potion: number, target?: number) => void} */
  usePotion: (potion, target) => give("use_potion", whole(potion, "the potion"), whole(target, "the target")),
  endTurn: () => give("end_turn"),
  /** @type {(picks: ArrayLike<number>) => void} */
  choose: (picks) => give("choose", ...picksOf(picks)),
});

/** @param {Module} module @param {number} battle */
function wrap(module, battle) {
  /** @type {(name: string, ...values: Argument[]) => void} */
  const give = (name, ...values) => void module.call(`cw_battle_${name}`, battle, ...values);
  /** @type {(name: string, ...values: Argument[]) => string} */
  const ask = (name, ...values) => module.text(`cw_battle_${name}`, battle, ...values);
  return {
    ...inputs(give),
    /** The same inputs for one player, refused if they are another's to make. @param {number} player */
    seat: (player) => ({
      ...inputs((name, ...values) => give(`${name}_as`, whole(player, "the player"), ...values)),
      concede: () => give("concede", whole(player, "the player")),
    }),
    run: (steps = 0) => AWAITING[module.number("cw_battle_run", battle, steps === Infinity ? 0 : whole(steps, "the steps"))],
    actions: () => module.actions(battle),
    /** @type {(potion: number) => void} */
    discardPotion: (potion) => give("discard_potion", whole(potion, "the potion")),
    /** @type {(item: number, place: number) => void} */
    moveItem: (item, place) => give("move_item", whole(item, "the item"), whole(place, "the place")),
    /** @param {number} seconds */
    tick(seconds) {
      if (typeof seconds !== "number") throw wrong(seconds, "the seconds", "a number");
      give("tick", seconds);
    },
    /** @type {(gate: string) => void} */
    hold: (gate) => give("hold", textual(gate, "the gate")),
    /** @type {(gate: string) => void} */
    release: (gate) => give("release", textual(gate, "the gate")),
    /** For every name, text and refusal. It is not saved. @type {(language: string) => void} */
    setLanguage: (language) => give("set_language", textual(language, "the language")),
    /** @type {(present: boolean) => void} */
    setPresenter: (present) => give("set_presenter", Boolean(present)),
    /** JSON text, as are the results below. */
    state: (viewer = 0) => ask("state", whole(viewer, "the viewer")),
    /** @type {(entity: number, viewer?: number, target?: number) => string} */
    entity: (entity, viewer, target) => ask("entity", whole(viewer, "the viewer"), whole(entity, "the entity"), whole(target, "the target")),
    events: (viewer = 0, clear = true) => ask("events", whole(viewer, "the viewer"), Boolean(clear)),
    /** @type {(viewer: number) => string} */
    deck: (viewer) => ask("deck", whole(viewer, "the viewer")),
    /** @type {(subject: number, target?: number) => string} */
    preview: (subject, target) => ask("preview", whole(subject, "the card or potion"), whole(target, "the target")),
    /** @type {(budget?: number, slice?: number) => string} */
    think: (budget = 0, slice = 0) => ask("think", whole(budget, "the budget"), whole(slice, "the slice")),
    carryOver: () => ask("carry_over"),
    save: () => ask("save"),
    recording: () => ask("recording"),
    /** Moves it onto a new bundle. If that is refused, nothing has changed. @param {string} bundle */
    reload(bundle) {
      const content = module.number("cw_content_load", textual(bundle, "the bundle"));
      try {
        give("reload", content);
      } finally {
        module.abi.cw_content_free(content);
      }
    },
    free() {
      module.abi.cw_battle_free(battle);
      battle = 0;
    },
  };
}

/**
 * @param {BufferSource} wasm The bytes of cardwave_ffi.wasm.
 * @param {string} bundle
 */
export async function load(wasm, bundle) {
  const module = new Module(/** @type {Abi} */ ((await WebAssembly.instantiate(wasm)).instance.exports));
  const content = module.number("cw_content_load", textual(bundle, "the bundle"));
  return {
    /** @param {object} setup @param {number | bigint} seed */
    start: (setup, seed) => wrap(module, module.number("cw_battle_start", content, textual(JSON.stringify(setup), "the setup"), seedOf(seed))),
    /** @param {string} save */
    load: (save) => wrap(module, module.number("cw_battle_load", content, textual(save, "the save"))),
    /** JSON text: the cards of a deck as in a setup, or else all, as they are printed. @param {unknown[]} [deck] */
    cards: (deck, language = "") => module.text("cw_content_cards", content, deck === undefined ? 0 : JSON.stringify(deck), textual(language, "the language")),
    /** JSON text: the tags of its languages, first the one that it is written in. */
    languages: () => module.text("cw_content_languages", content),
  };
}
