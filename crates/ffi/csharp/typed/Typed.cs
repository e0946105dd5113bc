// Typed results, in place of the JSON texts that Cardwave.cs gives.
#nullable enable
using System;
using System.Collections.Generic;

namespace Cardwave
{
    /// <summary>So much energy, or X, or a card that cannot be played.</summary>
    public readonly struct Cost
    {
        /// <summary>Null unless it is a number.</summary>
        public long? Energy { get; }
        public bool IsX { get; }
        public bool IsUnplayable => Energy == null && !IsX;

        internal Cost(Json json)
        {
            Energy = json.Value as long?;
            IsX = json.Value as string == "x";
        }

        public override string ToString() => IsX ? "X" : Energy?.ToString() ?? "";
    }

    public sealed partial class Content
    {
        /// <summary>The cards of a deck, which is a JSON array as in a setup, or else every card, as they are printed.</summary>
        public IReadOnlyList<Card> ReadCards(string deck = "", string language = "") => Json.Parse(Cards(deck, language)).ToList(Read.Card);

        /// <summary>The tags of its languages, first the one that it is written in.</summary>
        public IReadOnlyList<string> ReadLanguages() => Json.Parse(Languages()).ToList(tag => tag.Text);
    }

    public sealed partial class Battle
    {
        /// <summary>The battle as one unit may see it, or whole.</summary>
        public State ReadState(uint viewer = 0) => Read.State(Json.Parse(State(viewer)));

        /// <summary>What has happened since the events were last cleared. Match them by type, such as DamagedEvent.</summary>
        public IReadOnlyList<BattleEvent> ReadEvents(uint viewer = 0, bool clear = true) =>
            Json.Parse(Events(viewer, clear)).ToList(Read.BattleEvent);

        /// <summary>The cards in a unit's own deck, by name.</summary>
        public IReadOnlyList<Card> ReadDeck(uint viewer) => Json.Parse(Deck(viewer)).ToList(Read.Card);

        /// <summary>Whom a card or potion would hit, and for how much.</summary>
        public Preview ReadPreview(uint subject, uint target = 0) => Read.Preview(Json.Parse(Preview(subject, target)));

        /// <summary>The bot's best move so far. Call it until the thought is done.</summary>
        public Thought ReadThought(uint budget = 0, uint slice = 0) => Read.Thought(Json.Parse(Think(budget, slice)));

        /// <summary>A Unit, Card, BattleStatus or Item, even if it has gone. Null if the viewer cannot see it.</summary>
        public object? ReadEntity(uint entity, uint viewer = 0, uint target = 0)
        {
            var json = Json.Parse(Entity(entity, viewer, target));
            if (json.IsNull) return null;
            if (!json["zones"].IsNull) return Read.Unit(json);
            if (!json["cost"].IsNull) return Read.Card(json);
            return json["stacks"].IsNull ? Read.Item(json) : (object)Read.BattleStatus(json);
        }
    }

    static partial class Read
    {
        internal static Cost Cost(Json json) => new Cost(json);

        internal static Awaiting Awaiting(Json json) => Word<Awaiting>(json);

        internal static LegalAction LegalAction(Json json) => new LegalAction
        {
            Kind = Word<ActionKind>(json["kind"]),
            Subject = json["subject"].UInt,
            Target = json["target"].UInt,
            Ability = json["ability"].UInt,
        };

        static T Word<T>(Json json) where T : struct => (T)Enum.Parse(typeof(T), json.Text.Replace("_", ""), true);
    }
}
