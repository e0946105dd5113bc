// Cardwave for .NET, Unity and Mono. Add this file and the native library to a project, and `typed/` for typed results.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Cardwave
{
    public enum Status { Ok, BadArgument, BadBundle, BadSetup, BadSave, Refused, Internal, NoLink }

    /// <summary>What a battle needs next.</summary>
    public enum Awaiting { Input, Steps, Choice, Timer, Gate }

    public enum ActionKind { Play, Activate, EndTurn, UsePotion }

    [StructLayout(LayoutKind.Sequential)]
    public struct LegalAction
    {
        public ActionKind Kind;
        public uint Subject;
        public uint Target;
        public uint Ability;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Choice
    {
        public uint Chooser;
        public uint Options;
        public uint Fewest;
        public uint Most;
        [MarshalAs(UnmanagedType.U1)] public bool CanSkip;
    }

    /// <summary>A call that failed, and changed nothing.</summary>
    public sealed class CardwaveException : Exception
    {
        public Status Status { get; }

        /// <summary>For a refusal, a word that never changes, such as not_enough_energy. Otherwise it is empty.</summary>
        public string Code { get; }

        internal CardwaveException(Status status, string message, string code = "") : base(message)
        {
            Status = status;
            Code = code;
        }
    }

    public static class LiveLink
    {
        /// <summary>Lists this game under a name in the editors of the same user, which can then follow its battles.</summary>
        public static void Open(string name) => Native.Check(Native.cw_link_open(Native.Utf8(name)));
    }

    /// <summary>An exported bundle, in RON or JSON.</summary>
    public sealed partial class Content : SafeHandle
    {
        public Content(string bundle) : base(IntPtr.Zero, true)
        {
            Native.Check(Native.cw_content_load(Native.Utf8(bundle), out handle));
        }

        /// <summary>A JSON array: the cards of a deck as in a setup, or else every card, as they are printed.</summary>
        public string Cards(string deck = "", string language = "")
        {
            IntPtr text;
            Native.Check(deck == ""
                ? Native.cw_content_cards(this, IntPtr.Zero, Native.Utf8(language), out text)
                : Native.cw_content_cards(this, Native.Utf8(deck), Native.Utf8(language), out text));
            return Native.Take(text);
        }

        /// <summary>A JSON array: the tags of its languages, first the one that it is written in.</summary>
        public string Languages()
        {
            Native.Check(Native.cw_content_languages(this, out var text));
            return Native.Take(text);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.cw_content_free(handle);
            return true;
        }
    }

    /// <summary>One battle. An input only begins a wave; Run does the work. Entities are numbers, and 0 is none.</summary>
    public sealed partial class Battle : SafeHandle
    {
        Battle() : base(IntPtr.Zero, true) { }

        /// <param name="setup">A JSON object such as {"enemies": ["brute"], "deck": ["strike", "defend"]}.</param>
        public static Battle Start(Content content, string setup, ulong seed)
        {
            var battle = new Battle();
            Native.Check(Native.cw_battle_start(content, Native.Utf8(setup), seed, out battle.handle));
            return battle;
        }

        public static Battle Load(Content content, string save)
        {
            var battle = new Battle();
            Native.Check(Native.cw_battle_load(content, Native.Utf8(save), out battle.handle));
            return battle;
        }

        /// <summary>The whole battle, at any step.</summary>
        public string Save()
        {
            Native.Check(Native.cw_battle_save(this, out var text));
            return Native.Take(text);
        }

        /// <summary>Moves the battle onto new content. If that is refused, nothing has changed.</summary>
        public void Reload(Content content) => Native.Check(Native.cw_battle_reload(this, content));

        /// <summary>A scenario that plays the battle again up to now, if its setup had "record": true.</summary>
        public string Recording()
        {
            Native.Check(Native.cw_battle_recording(this, out var text));
            return Native.Take(text);
        }

        /// <summary>All that lasts, as a JSON setup that needs only its enemies.</summary>
        public string CarryOver()
        {
            Native.Check(Native.cw_battle_carry_over(this, out var text));
            return Native.Take(text);
        }

        /// <summary>Runs until the wave ends or needs something, or for at most so many steps.</summary>
        public Awaiting Run(uint steps = 0)
        {
            Native.Check(Native.cw_battle_run(this, steps, out var awaiting));
            return awaiting;
        }

        /// <summary>Ending the turn comes last. There are none during a wave, or once the battle is over.</summary>
        public LegalAction[] Actions()
        {
            Native.Check(Native.cw_battle_actions(this, new LegalAction[0], UIntPtr.Zero, out var count));
            var actions = new LegalAction[(int)count];
            Native.Check(Native.cw_battle_actions(this, actions, count, out count));
            return actions;
        }

        public void Do(LegalAction action)
        {
            if (action.Kind == ActionKind.Play) Play(action.Subject, action.Target);
            else if (action.Kind == ActionKind.Activate) Activate(action.Subject, action.Ability);
            else if (action.Kind == ActionKind.UsePotion) UsePotion(action.Subject, action.Target);
            else if (action.Kind == ActionKind.EndTurn) EndTurn();
            else throw new CardwaveException(Status.BadArgument, $"there is no kind of action {action.Kind}");
        }

        public Choice OpenChoice()
        {
            Native.Check(Native.cw_battle_choice(this, out var choice));
            return choice;
        }

        public void Play(uint card, uint target = 0) => Native.Check(Native.cw_battle_play(this, card, target));
        public void Activate(uint holder, uint ability) => Native.Check(Native.cw_battle_activate(this, holder, ability));
        public void UsePotion(uint potion, uint target = 0) => Native.Check(Native.cw_battle_use_potion(this, potion, target));
        public void DiscardPotion(uint potion) => Native.Check(Native.cw_battle_discard_potion(this, potion));
        /// <summary>Moves a relic or potion to a place among its like, from 0.</summary>
        public void MoveItem(uint item, uint place) => Native.Check(Native.cw_battle_move_item(this, item, place));
        public void EndTurn() => Native.Check(Native.cw_battle_end_turn(this));
        /// <summary>Answers with places among the options. With none, it skips.</summary>
        public void Choose(params uint[] picks) => Native.Check(Native.cw_battle_choose(this, picks, (UIntPtr)picks.Length));
        /// <summary>The same inputs for one player, refused if they are another's to make.</summary>
        public void PlayAs(uint player, uint card, uint target = 0) => Native.Check(Native.cw_battle_play_as(this, player, card, target));
        public void ActivateAs(uint player, uint holder, uint ability) => Native.Check(Native.cw_battle_activate_as(this, player, holder, ability));
        public void UsePotionAs(uint player, uint potion, uint target = 0) => Native.Check(Native.cw_battle_use_potion_as(this, player, potion, target));
        public void EndTurnAs(uint player) => Native.Check(Native.cw_battle_end_turn_as(this, player));
        public void ChooseAs(uint player, params uint[] picks) => Native.Check(Native.cw_battle_choose_as(this, player, picks, (UIntPtr)picks.Length));
        public void Concede(uint player) => Native.Check(Native.cw_battle_concede(this, player));

        public void Tick(double seconds) => Native.Check(Native.cw_battle_tick(this, seconds));
        /// <summary>Has every name, text and refusal given in one of the content's languages. It is not saved.</summary>
        public void SetLanguage(string language) => Native.Check(Native.cw_battle_set_language(this, Native.Utf8(language)));
        public void Hold(string gate) => Native.Check(Native.cw_battle_hold(this, Native.Utf8(gate)));
        public void Release(string gate) => Native.Check(Native.cw_battle_release(this, Native.Utf8(gate)));
        public void SetPresenter(bool present) => Native.Check(Native.cw_battle_set_presenter(this, present));

        /// <summary>A JSON object: the battle as one unit may see it, or whole.</summary>
        public string State(uint viewer = 0)
        {
            Native.Check(Native.cw_battle_state(this, viewer, out var text));
            return Native.Take(text);
        }

        /// <summary>A JSON object: one unit, card or status, with a card's text against a target.</summary>
        public string Entity(uint entity, uint viewer = 0, uint target = 0)
        {
            Native.Check(Native.cw_battle_entity(this, viewer, entity, target, out var text));
            return Native.Take(text);
        }

        /// <summary>A JSON array: the cards in a unit's own deck, by name.</summary>
        public string Deck(uint viewer)
        {
            Native.Check(Native.cw_battle_deck(this, viewer, out var text));
            return Native.Take(text);
        }

        /// <summary>A JSON object: whom a card or potion would hit, and for how much.</summary>
        public string Preview(uint subject, uint target = 0)
        {
            Native.Check(Native.cw_battle_preview(this, subject, target, out var text));
            return Native.Take(text);
        }

        /// <summary>A JSON object: the bot's best move so far. It plays out `slice` more moves of its `budget`; 0 is all, and the usual.</summary>
        public string Think(uint budget = 0, uint slice = 0)
        {
            Native.Check(Native.cw_battle_think(this, budget, slice, out var text));
            return Native.Take(text);
        }

        /// <summary>A JSON array: what has happened since the events were last cleared.</summary>
        public string Events(uint viewer = 0, bool clear = true)
        {
            Native.Check(Native.cw_battle_events(this, viewer, clear, out var text));
            return Native.Take(text);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.cw_battle_free(handle);
            return true;
        }
    }

    static class Native
    {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "cardwave_ffi";
#endif
        const CallingConvention C = CallingConvention.Cdecl;

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new CardwaveException(status, Read(cw_last_error()), Read(cw_last_refusal()));
        }

        internal static byte[] Utf8(string text)
        {
            if (text == null) throw new CardwaveException(Status.BadArgument, "a text is null");
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        internal static string Take(IntPtr text)
        {
            try { return Read(text); }
            finally { cw_text_free(text); }
        }

        static string Read(IntPtr text)
        {
            var length = 0;
            while (Marshal.ReadByte(text, length) != 0) length++;
            var bytes = new byte[length];
            Marshal.Copy(text, bytes, 0, length);
            return Encoding.UTF8.GetString(bytes);
        }

        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr cw_last_error();
        [DllImport(Library, CallingConvention = C)] internal static extern IntPtr cw_last_refusal();
        [DllImport(Library, CallingConvention = C)] internal static extern void cw_text_free(IntPtr text);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_link_open(byte[] name);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_content_cards(Content content, byte[] deck, byte[] language, out IntPtr cards);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_content_cards(Content content, IntPtr deck, byte[] language, out IntPtr cards);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_reload(Battle battle, Content content);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_recording(Battle battle, out IntPtr scenario);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_deck(Battle battle, uint viewer, out IntPtr cards);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_preview(Battle battle, uint subject, uint target, out IntPtr preview);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_think(Battle battle, uint budget, uint slice, out IntPtr thought);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_content_load(byte[] bundle, out IntPtr content);
        [DllImport(Library, CallingConvention = C)] internal static extern void cw_content_free(IntPtr content);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_start(Content content, byte[] setup, ulong seed, out IntPtr battle);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_load(Content content, byte[] save, out IntPtr battle);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_save(Battle battle, out IntPtr save);
        [DllImport(Library, CallingConvention = C)] internal static extern void cw_battle_free(IntPtr battle);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_run(Battle battle, uint steps, out Awaiting awaiting);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_actions(Battle battle, [Out] LegalAction[] actions, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_choice(Battle battle, out Choice choice);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_play(Battle battle, uint card, uint target);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_activate(Battle battle, uint holder, uint ability);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_carry_over(Battle battle, out IntPtr setup);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_use_potion(Battle battle, uint potion, uint target);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_use_potion_as(Battle battle, uint player, uint potion, uint target);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_discard_potion(Battle battle, uint potion);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_move_item(Battle battle, uint item, uint place);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_end_turn(Battle battle);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_choose(Battle battle, uint[] picks, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_play_as(Battle battle, uint player, uint card, uint target);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_activate_as(Battle battle, uint player, uint holder, uint ability);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_end_turn_as(Battle battle, uint player);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_choose_as(Battle battle, uint player, uint[] picks, UIntPtr count);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_concede(Battle battle, uint player);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_tick(Battle battle, double seconds);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_content_languages(Content content, out IntPtr languages);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_set_language(Battle battle, byte[] language);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_hold(Battle battle, byte[] gate);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_release(Battle battle, byte[] gate);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_set_presenter(Battle battle, [MarshalAs(UnmanagedType.U1)] bool present);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_state(Battle battle, uint viewer, out IntPtr state);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_entity(Battle battle, uint viewer, uint entity, uint target, out IntPtr json);
        [DllImport(Library, CallingConvention = C)] internal static extern Status cw_battle_events(Battle battle, uint viewer, [MarshalAs(UnmanagedType.U1)] bool clear, out IntPtr events);
    }
}
