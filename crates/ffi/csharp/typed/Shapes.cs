// Made from crates/host/src/shapes by that crate's tests. Do not edit it.
#nullable enable
using System.Collections.Generic;

namespace Cardwave
{
    /// <summary>Something that a player can activate.</summary>
    public sealed class Ability
    {
        /// <summary>What scenarios call it.</summary>
        public string Name { get; }
        public long Speed { get; }
        /// <summary>What players are shown.</summary>
        public string Title { get; }

        internal Ability(Json json)
        {
            Name = json["name"].Text;
            Speed = json["speed"].Long;
            Title = json["title"].Text;
        }
    }

    /// <summary>Where a campaign stands.</summary>
    public sealed class Campaign
    {
        /// <summary>The one that is being fought. There is none in camp.</summary>
        public string? Encounter { get; }
        /// <summary>How many have begun.</summary>
        public uint Fights { get; }
        public string Id { get; }
        public string Name { get; }

        internal Campaign(Json json)
        {
            Encounter = json["encounter"].IsNull ? (string?)null : json["encounter"].Text;
            Fights = json["fights"].UInt;
            Id = json["id"].Text;
            Name = json["name"].Text;
        }
    }

    /// <summary>One copy of a card. One that is in no battle, or whose place is a secret, has the entity 0.</summary>
    public sealed class Card
    {
        public IReadOnlyList<Ability> Abilities { get; }
        public string Art { get; }
        /// <summary>What it is attached to.</summary>
        public uint? Bearer { get; }
        public uint Controller { get; }
        public Cost Cost { get; }
        /// <summary>Its place in the setup's deck, from 0.</summary>
        public uint? DeckEntry { get; }
        public uint Entity { get; }
        public IReadOnlyDictionary<string, string> Fields { get; }
        public string Id { get; }
        public bool IsFaceDown { get; }
        public bool IsRevealed { get; }
        public IReadOnlyList<Keyword> Keywords { get; }
        public string Name { get; }
        /// <summary>Its figures by name, whether or not the text shows them.</summary>
        public IReadOnlyDictionary<string, long> Numbers { get; }
        public uint Owner { get; }
        /// <summary>The text again, in parts to colour.</summary>
        public IReadOnlyList<TextPart> Parts { get; }
        public Cost PrintedCost { get; }
        /// <summary>Why a card in the viewer's hand cannot be played.</summary>
        public string? Refusal { get; }
        /// <summary>The same as a word that never changes, such as not_enough_energy.</summary>
        public string? RefusalCode { get; }
        public IReadOnlyDictionary<string, long> Stats { get; }
        public IReadOnlyList<BattleStatus> Statuses { get; }
        public IReadOnlyList<string> Tags { get; }
        public Target Target { get; }
        public string Text { get; }
        public long Upgrades { get; }
        public IReadOnlyDictionary<string, Json> Variables { get; }

        internal Card(Json json)
        {
            Abilities = json["abilities"].ToList(item0 => Read.Ability(item0));
            Art = json["art"].Text;
            Bearer = json["bearer"].IsNull ? (uint?)null : json["bearer"].UInt;
            Controller = json["controller"].UInt;
            Cost = Read.Cost(json["cost"]);
            DeckEntry = json["deck_entry"].IsNull ? (uint?)null : json["deck_entry"].UInt;
            Entity = json["entity"].UInt;
            Fields = json["fields"].ToMap(item0 => item0.Text);
            Id = json["id"].Text;
            IsFaceDown = json["is_face_down"].Bool;
            IsRevealed = json["is_revealed"].Bool;
            Keywords = json["keywords"].ToList(item0 => Read.Keyword(item0));
            Name = json["name"].Text;
            Numbers = json["numbers"].ToMap(item0 => item0.Long);
            Owner = json["owner"].UInt;
            Parts = json["parts"].ToList(item0 => Read.TextPart(item0));
            PrintedCost = Read.Cost(json["printed_cost"]);
            Refusal = json["refusal"].IsNull ? (string?)null : json["refusal"].Text;
            RefusalCode = json["refusal_code"].IsNull ? (string?)null : json["refusal_code"].Text;
            Stats = json["stats"].ToMap(item0 => item0.Long);
            Statuses = json["statuses"].ToList(item0 => Read.BattleStatus(item0));
            Tags = json["tags"].ToList(item0 => item0.Text);
            Target = Read.Target(json["target"]);
            Text = json["text"].Text;
            Upgrades = json["upgrades"].Long;
            Variables = json["variables"].ToMap(item0 => item0);
        }
    }

    /// <summary>Whether damage is an attack, and whether block absorbs it.</summary>
    public enum DamageKind { Attack, Plain, HpLoss }

    /// <summary>One thing that has happened.</summary>
    public class BattleEvent
    {
        /// <summary>The card, status, relic, potion or unit whose graph did it. It is left out for the rules, or if it is hidden.</summary>
        public uint? Cause { get; }

        internal BattleEvent(Json json)
        {
            Cause = json["cause"].IsNull ? (uint?)null : json["cause"].UInt;
        }
    }

    /// <summary>A turn has begun.</summary>
    public sealed class TurnStartedEvent : BattleEvent
    {
        public long Turn { get; }
        public uint Unit { get; }

        internal TurnStartedEvent(Json json) : base(json)
        {
            Turn = json["turn"].Long;
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>The rules have announced a boundary, such as after_draw.</summary>
    public sealed class PhaseEvent : BattleEvent
    {
        public string Phase { get; }

        internal PhaseEvent(Json json) : base(json)
        {
            Phase = json["phase"].Text;
        }
    }

    /// <summary>energy is what was paid for the card itself.</summary>
    public sealed class CardPlayedEvent : BattleEvent
    {
        public uint Card { get; }
        public long Energy { get; }
        public bool Replay { get; }
        public uint Target { get; }

        internal CardPlayedEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
            Energy = json["energy"].Long;
            Replay = json["replay"].Bool;
            Target = json["target"].UInt;
        }
    }

    /// <summary>A new card comes from no zone, and one that leaves play goes to none. place counts from 0 at the top.</summary>
    public sealed class CardMovedEvent : BattleEvent
    {
        public uint Card { get; }
        public string? From { get; }
        public uint FromUnit { get; }
        public uint? Place { get; }
        public string? To { get; }
        public uint Unit { get; }

        internal CardMovedEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
            From = json["from"].IsNull ? (string?)null : json["from"].Text;
            FromUnit = json["from_unit"].UInt;
            Place = json["place"].IsNull ? (uint?)null : json["place"].UInt;
            To = json["to"].IsNull ? (string?)null : json["to"].Text;
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>It was upgraded or transformed.</summary>
    public sealed class CardChangedEvent : BattleEvent
    {
        public uint Card { get; }

        internal CardChangedEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
        }
    }

    /// <summary>It has been shown.</summary>
    public sealed class RevealedEvent : BattleEvent
    {
        public uint Card { get; }

        internal RevealedEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
        }
    }

    /// <summary>Only its own side knows it now.</summary>
    public sealed class TurnedFaceDownEvent : BattleEvent
    {
        public uint Card { get; }

        internal TurnedFaceDownEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
        }
    }

    /// <summary>A permission stopped a draw.</summary>
    public sealed class DrawForbiddenEvent : BattleEvent
    {
        public string Reason { get; }
        public uint Unit { get; }

        internal DrawForbiddenEvent(Json json) : base(json)
        {
            Reason = json["reason"].Text;
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>A zone has a new order.</summary>
    public sealed class ShuffledEvent : BattleEvent
    {
        public uint Unit { get; }
        public string Zone { get; }

        internal ShuffledEvent(Json json) : base(json)
        {
            Unit = json["unit"].UInt;
            Zone = json["zone"].Text;
        }
    }

    /// <summary>What is neither blocked nor lost was more than the target had.</summary>
    public sealed class DamagedEvent : BattleEvent
    {
        public long Amount { get; }
        public long Blocked { get; }
        public DamageKind Kind { get; }
        public long Lost { get; }
        public uint Source { get; }
        public uint Target { get; }

        internal DamagedEvent(Json json) : base(json)
        {
            Amount = json["amount"].Long;
            Blocked = json["blocked"].Long;
            Kind = Read.DamageKind(json["kind"]);
            Lost = json["lost"].Long;
            Source = json["source"].UInt;
            Target = json["target"].UInt;
        }
    }

    /// <summary>amount is the HP really gained.</summary>
    public sealed class HealedEvent : BattleEvent
    {
        public long Amount { get; }
        public uint Target { get; }

        internal HealedEvent(Json json) : base(json)
        {
            Amount = json["amount"].Long;
            Target = json["target"].UInt;
        }
    }

    /// <summary>amount is after modifiers.</summary>
    public sealed class BlockGainedEvent : BattleEvent
    {
        public long Amount { get; }
        public uint Target { get; }

        internal BlockGainedEvent(Json json) : base(json)
        {
            Amount = json["amount"].Long;
            Target = json["target"].UInt;
        }
    }

    /// <summary>Neither figure includes modifiers.</summary>
    public sealed class StatChangedEvent : BattleEvent
    {
        public uint Entity { get; }
        public long From { get; }
        public string Stat { get; }
        public long To { get; }

        internal StatChangedEvent(Json json) : base(json)
        {
            Entity = json["entity"].UInt;
            From = json["from"].Long;
            Stat = json["stat"].Text;
            To = json["to"].Long;
        }
    }

    /// <summary>From 0 for a new status, and to 0 for one that has gone.</summary>
    public sealed class StatusChangedEvent : BattleEvent
    {
        public long From { get; }
        public uint Holder { get; }
        public uint Status { get; }
        public long To { get; }

        internal StatusChangedEvent(Json json) : base(json)
        {
            From = json["from"].Long;
            Holder = json["holder"].UInt;
            Status = json["status"].UInt;
            To = json["to"].Long;
        }
    }

    /// <summary>The unit has picked its next move.</summary>
    public sealed class IntentChangedEvent : BattleEvent
    {
        public uint Unit { get; }

        internal IntentChangedEvent(Json json) : base(json)
        {
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>The unit starts on its move.</summary>
    public sealed class ActedEvent : BattleEvent
    {
        public uint Unit { get; }

        internal ActedEvent(Json json) : base(json)
        {
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>A unit has joined the battle.</summary>
    public sealed class SummonedEvent : BattleEvent
    {
        public uint Unit { get; }

        internal SummonedEvent(Json json) : base(json)
        {
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>The unit is dead.</summary>
    public sealed class DiedEvent : BattleEvent
    {
        public uint Unit { get; }

        internal DiedEvent(Json json) : base(json)
        {
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>The unit has gone without dying.</summary>
    public sealed class LeftEvent : BattleEvent
    {
        public uint Unit { get; }

        internal LeftEvent(Json json) : base(json)
        {
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>The unit has become another.</summary>
    public sealed class UnitChangedEvent : BattleEvent
    {
        public uint Unit { get; }

        internal UnitChangedEvent(Json json) : base(json)
        {
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>position counts from 1.</summary>
    public sealed class UnitMovedEvent : BattleEvent
    {
        public uint Position { get; }
        public Side Side { get; }
        public uint Unit { get; }

        internal UnitMovedEvent(Json json) : base(json)
        {
            Position = json["position"].UInt;
            Side = Read.Side(json["side"]);
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>The unit is out of play, but not dead.</summary>
    public sealed class SatOutEvent : BattleEvent
    {
        public uint Unit { get; }

        internal SatOutEvent(Json json) : base(json)
        {
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>It is back from sitting out.</summary>
    public sealed class ReturnedEvent : BattleEvent
    {
        public uint Position { get; }
        public Side Side { get; }
        public uint Unit { get; }

        internal ReturnedEvent(Json json) : base(json)
        {
            Position = json["position"].UInt;
            Side = Read.Side(json["side"]);
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>bearer is 0 when the card comes off.</summary>
    public sealed class AttachedEvent : BattleEvent
    {
        public uint Bearer { get; }
        public uint Card { get; }

        internal AttachedEvent(Json json) : base(json)
        {
            Bearer = json["bearer"].UInt;
            Card = json["card"].UInt;
        }
    }

    /// <summary>One of the project's own events.</summary>
    public sealed class CustomEvent : BattleEvent
    {
        public string Name { get; }
        public uint Unit { get; }
        public long Value { get; }

        internal CustomEvent(Json json) : base(json)
        {
            Name = json["name"].Text;
            Unit = json["unit"].UInt;
            Value = json["value"].Long;
        }
    }

    /// <summary>The player has a new relic or potion.</summary>
    public sealed class ItemGainedEvent : BattleEvent
    {
        public uint Item { get; }

        internal ItemGainedEvent(Json json) : base(json)
        {
            Item = json["item"].UInt;
        }
    }

    /// <summary>It was used up or destroyed.</summary>
    public sealed class ItemLostEvent : BattleEvent
    {
        public uint Item { get; }

        internal ItemLostEvent(Json json) : base(json)
        {
            Item = json["item"].UInt;
        }
    }

    /// <summary>Its own graph is about to run.</summary>
    public sealed class PotionUsedEvent : BattleEvent
    {
        public uint Potion { get; }
        public uint Target { get; }

        internal PotionUsedEvent(Json json) : base(json)
        {
            Potion = json["potion"].UInt;
            Target = json["target"].UInt;
        }
    }

    /// <summary>One that lasts. holder is 0 for one of the battle's.</summary>
    public sealed class VariableChangedEvent : BattleEvent
    {
        public uint Holder { get; }
        public string Name { get; }
        public Json Value { get; }

        internal VariableChangedEvent(Json json) : base(json)
        {
            Holder = json["holder"].UInt;
            Name = json["name"].Text;
            Value = json["value"];
        }
    }

    /// <summary>The card has joined or left the deck, or changed in it, for good.</summary>
    public sealed class DeckChangedEvent : BattleEvent
    {
        public uint Card { get; }

        internal DeckChangedEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
        }
    }

    /// <summary>A campaign's next fight, whose entities are numbered afresh.</summary>
    public sealed class FightBeganEvent : BattleEvent
    {
        public string Encounter { get; }
        public uint Number { get; }

        internal FightBeganEvent(Json json) : base(json)
        {
            Encounter = json["encounter"].Text;
            Number = json["number"].UInt;
        }
    }

    /// <summary>The campaign is back in its camp.</summary>
    public sealed class FightEndedEvent : BattleEvent
    {
        public Outcome Outcome { get; }

        internal FightEndedEvent(Json json) : base(json)
        {
            Outcome = Read.Outcome(json["outcome"]);
        }
    }

    /// <summary>An ability has joined the chain. Links count from 1.</summary>
    public sealed class LinkAddedEvent : BattleEvent
    {
        public string Ability { get; }
        public uint Host { get; }
        public uint Link { get; }

        internal LinkAddedEvent(Json json) : base(json)
        {
            Ability = json["ability"].Text;
            Host = json["host"].UInt;
            Link = json["link"].UInt;
        }
    }

    /// <summary>Its targets were picked or redirected.</summary>
    public sealed class LinkAimedEvent : BattleEvent
    {
        public uint Link { get; }
        public IReadOnlyList<uint> Targets { get; }

        internal LinkAimedEvent(Json json) : base(json)
        {
            Link = json["link"].UInt;
            Targets = json["targets"].ToList(item0 => item0.UInt);
        }
    }

    /// <summary>Its operation will be skipped.</summary>
    public sealed class LinkNegatedEvent : BattleEvent
    {
        public uint Host { get; }
        public uint Link { get; }
        public Negation Negation { get; }

        internal LinkNegatedEvent(Json json) : base(json)
        {
            Host = json["host"].UInt;
            Link = json["link"].UInt;
            Negation = Read.Negation(json["negation"]);
        }
    }

    /// <summary>It takes effect now.</summary>
    public sealed class LinkResolvingEvent : BattleEvent
    {
        public uint Host { get; }
        public uint Link { get; }

        internal LinkResolvingEvent(Json json) : base(json)
        {
            Host = json["host"].UInt;
            Link = json["link"].UInt;
        }
    }

    /// <summary>It has lost all its targets.</summary>
    public sealed class LinkFizzledEvent : BattleEvent
    {
        public uint Host { get; }
        public uint Link { get; }

        internal LinkFizzledEvent(Json json) : base(json)
        {
            Host = json["host"].UInt;
            Link = json["link"].UInt;
        }
    }

    /// <summary>A Delayed Trigger is set.</summary>
    public sealed class DelayedScheduledEvent : BattleEvent
    {
        public uint Card { get; }
        public long Id { get; }
        public uint Source { get; }
        public uint Target { get; }

        internal DelayedScheduledEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
            Id = json["id"].Long;
            Source = json["source"].UInt;
            Target = json["target"].UInt;
        }
    }

    /// <summary>Its body has run.</summary>
    public sealed class DelayedFiredEvent : BattleEvent
    {
        public uint Card { get; }
        public long Id { get; }
        public uint Source { get; }
        public uint Target { get; }

        internal DelayedFiredEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
            Id = json["id"].Long;
            Source = json["source"].UInt;
            Target = json["target"].UInt;
        }
    }

    /// <summary>Its body was dropped.</summary>
    public sealed class DelayedCancelledEvent : BattleEvent
    {
        public uint Card { get; }
        public long Id { get; }
        public uint Source { get; }
        public uint Target { get; }

        internal DelayedCancelledEvent(Json json) : base(json)
        {
            Card = json["card"].UInt;
            Id = json["id"].Long;
            Source = json["source"].UInt;
            Target = json["target"].UInt;
        }
    }

    /// <summary>Start an animation or a sound. Hold gate, if there is one, until it ends.</summary>
    public sealed class CueEvent : BattleEvent
    {
        public uint At { get; }
        public string? Gate { get; }
        public string Name { get; }

        internal CueEvent(Json json) : base(json)
        {
            At = json["at"].UInt;
            Gate = json["gate"].IsNull ? (string?)null : json["gate"].Text;
            Name = json["name"].Text;
        }
    }

    /// <summary>What a Log node wrote.</summary>
    public sealed class LogEvent : BattleEvent
    {
        public string Text { get; }

        internal LogEvent(Json json) : base(json)
        {
            Text = json["text"].Text;
        }
    }

    /// <summary>A limit stopped the wave. The content needs fixing.</summary>
    public sealed class FaultEvent : BattleEvent
    {
        public string Text { get; }

        internal FaultEvent(Json json) : base(json)
        {
            Text = json["text"].Text;
        }
    }

    /// <summary>A figure may be wrong, because working it out met a limit.</summary>
    public sealed class QuestionFaultEvent : BattleEvent
    {
        public string Text { get; }

        internal QuestionFaultEvent(Json json) : base(json)
        {
            Text = json["text"].Text;
        }
    }

    /// <summary>A side has given up.</summary>
    public sealed class ConcededEvent : BattleEvent
    {
        public Side Side { get; }

        internal ConcededEvent(Json json) : base(json)
        {
            Side = Read.Side(json["side"]);
        }
    }

    /// <summary>The battle is decided. More events may follow.</summary>
    public sealed class EndedEvent : BattleEvent
    {
        public Outcome Outcome { get; }
        public Side? Winner { get; }

        internal EndedEvent(Json json) : base(json)
        {
            Outcome = Read.Outcome(json["outcome"]);
            Winner = json["winner"].IsNull ? (Side?)null : Read.Side(json["winner"]);
        }
    }

    /// <summary>All that one input set off is over.</summary>
    public sealed class WaveEndedEvent : BattleEvent
    {

        internal WaveEndedEvent(Json json) : base(json)
        {
        }
    }

    /// <summary>A part of the state has a new value. path leads to it by keys and places, through entity if that is not 0.</summary>
    public sealed class ChangedEvent : BattleEvent
    {
        public uint Entity { get; }
        public IReadOnlyList<Json> Path { get; }
        public Json Value { get; }

        internal ChangedEvent(Json json) : base(json)
        {
            Entity = json["entity"].UInt;
            Path = json["path"].ToList(item0 => item0);
            Value = json["value"];
        }
    }

    /// <summary>One of a card's numbers.</summary>
    public sealed class Figure
    {
        public string Name { get; }
        /// <summary>What it is with no modifier.</summary>
        public long Printed { get; }
        /// <summary>What playing the card now would use.</summary>
        public long Value { get; }

        internal Figure(Json json)
        {
            Name = json["name"].Text;
            Printed = json["printed"].Long;
            Value = json["value"].Long;
        }
    }

    /// <summary>The damage to one unit, over all the hits.</summary>
    public sealed class Hit
    {
        /// <summary>The least of any try, before block.</summary>
        public long Damage { get; }
        /// <summary>Whether it died in every try.</summary>
        public bool Kills { get; }
        /// <summary>The least HP that it lost in any try.</summary>
        public long Lost { get; }
        /// <summary>The most of any try.</summary>
        public long MostDamage { get; }
        public uint Unit { get; }

        internal Hit(Json json)
        {
            Damage = json["damage"].Long;
            Kills = json["kills"].Bool;
            Lost = json["lost"].Long;
            MostDamage = json["most_damage"].Long;
            Unit = json["unit"].UInt;
        }
    }

    /// <summary>What a unit will do next.</summary>
    public sealed class Intent
    {
        /// <summary>Of each hit.</summary>
        public long? Damage { get; }
        public long Hits { get; }
        public string Id { get; }
        /// <summary>If so, the other fields say nothing.</summary>
        public bool IsHidden { get; }
        public Look Look { get; }
        public string Name { get; }
        public uint Target { get; }
        public string Text { get; }

        internal Intent(Json json)
        {
            Damage = json["damage"].IsNull ? (long?)null : json["damage"].Long;
            Hits = json["hits"].Long;
            Id = json["id"].Text;
            IsHidden = json["is_hidden"].Bool;
            Look = Read.Look(json["look"]);
            Name = json["name"].Text;
            Target = json["target"].UInt;
            Text = json["text"].Text;
        }
    }

    /// <summary>A relic or a potion.</summary>
    public sealed class Item
    {
        public string Art { get; }
        /// <summary>The figure on a relic's icon.</summary>
        public long? Counter { get; }
        public uint Entity { get; }
        public IReadOnlyDictionary<string, string> Fields { get; }
        public string Id { get; }
        public bool IsPotion { get; }
        public IReadOnlyList<Keyword> Keywords { get; }
        public string Name { get; }
        public IReadOnlyDictionary<string, long> Stats { get; }
        public IReadOnlyList<string> Tags { get; }
        public Target Target { get; }
        public string Text { get; }
        public IReadOnlyDictionary<string, Json> Variables { get; }

        internal Item(Json json)
        {
            Art = json["art"].Text;
            Counter = json["counter"].IsNull ? (long?)null : json["counter"].Long;
            Entity = json["entity"].UInt;
            Fields = json["fields"].ToMap(item0 => item0.Text);
            Id = json["id"].Text;
            IsPotion = json["is_potion"].Bool;
            Keywords = json["keywords"].ToList(item0 => Read.Keyword(item0));
            Name = json["name"].Text;
            Stats = json["stats"].ToMap(item0 => item0.Long);
            Tags = json["tags"].ToList(item0 => item0.Text);
            Target = Read.Target(json["target"]);
            Text = json["text"].Text;
            Variables = json["variables"].ToMap(item0 => item0);
        }
    }

    /// <summary>A keyword or a status that a text names, or that is among a card's tags.</summary>
    public sealed class Keyword
    {
        public string Id { get; }
        public bool IsStatus { get; }
        public string Name { get; }
        /// <summary>What it means.</summary>
        public string Text { get; }

        internal Keyword(Json json)
        {
            Id = json["id"].Text;
            IsStatus = json["is_status"].Bool;
            Name = json["name"].Text;
            Text = json["text"].Text;
        }
    }

    /// <summary>One link of the chain.</summary>
    public sealed class Link
    {
        public string Ability { get; }
        /// <summary>0, with no ability, title or speed, while a hidden card is used secretly.</summary>
        public uint Holder { get; }
        public bool IsResolving { get; }
        /// <summary>Those that its player has picked, as players are shown them.</summary>
        public IReadOnlyList<string> Modes { get; }
        public Negation? Negated { get; }
        public uint Player { get; }
        public long Speed { get; }
        /// <summary>A hidden one is 0.</summary>
        public IReadOnlyList<uint> Targets { get; }
        /// <summary>What players are shown.</summary>
        public string Title { get; }

        internal Link(Json json)
        {
            Ability = json["ability"].Text;
            Holder = json["holder"].UInt;
            IsResolving = json["is_resolving"].Bool;
            Modes = json["modes"].ToList(item0 => item0.Text);
            Negated = json["negated"].IsNull ? (Negation?)null : Read.Negation(json["negated"]);
            Player = json["player"].UInt;
            Speed = json["speed"].Long;
            Targets = json["targets"].ToList(item0 => item0.UInt);
            Title = json["title"].Text;
        }
    }

    /// <summary>The icon of an intent.</summary>
    public enum Look { Attack, Defend, Buff, Debuff, Unknown }

    /// <summary>What of a link is negated.</summary>
    public enum Negation { Activation, Effect }

    /// <summary>An option of a Choice, or something that is for sale.</summary>
    public sealed class Offer
    {
        /// <summary>For a card, or the name of one.</summary>
        public Card? Card { get; }
        public uint? Entity { get; }
        public Item? Item { get; }
        /// <summary>What scenarios call it.</summary>
        public string Label { get; }
        /// <summary>What players are shown.</summary>
        public string Name { get; }
        public long? Price { get; }

        internal Offer(Json json)
        {
            Card = json["card"].IsNull ? (Card?)null : Read.Card(json["card"]);
            Entity = json["entity"].IsNull ? (uint?)null : json["entity"].UInt;
            Item = json["item"].IsNull ? (Item?)null : Read.Item(json["item"]);
            Label = json["label"].Text;
            Name = json["name"].Text;
            Price = json["price"].IsNull ? (long?)null : json["price"].Long;
        }
    }

    /// <summary>A question to one player. The other side gets no options and no counts.</summary>
    public sealed class OpenChoice
    {
        public bool CanSkip { get; }
        public uint Chooser { get; }
        public uint? Fewest { get; }
        /// <summary>Whether it is a chance to respond, so that skipping is a pass.</summary>
        public bool IsResponse { get; }
        public uint? Most { get; }
        public IReadOnlyList<Offer>? Options { get; }
        public string Prompt { get; }

        internal OpenChoice(Json json)
        {
            CanSkip = json["can_skip"].Bool;
            Chooser = json["chooser"].UInt;
            Fewest = json["fewest"].IsNull ? (uint?)null : json["fewest"].UInt;
            IsResponse = json["is_response"].Bool;
            Most = json["most"].IsNull ? (uint?)null : json["most"].UInt;
            Options = json["options"].IsNull ? (IReadOnlyList<Offer>?)null : json["options"].ToList(item0 => Read.Offer(item0));
            Prompt = json["prompt"].Text;
        }
    }

    /// <summary>How a battle has ended, for the player.</summary>
    public enum Outcome { Win, Loss, Draw, Fault }

    /// <summary>Whom a card or potion would hit. It is worked out on copies that know only what its player does.</summary>
    public sealed class Preview
    {
        /// <summary>Whether it stops at a Choice, so that more may follow.</summary>
        public bool Asks { get; }
        public IReadOnlyList<Hit> Hits { get; }
        /// <summary>Whether every try came out the same. If not, chance or a hidden card has a part in it.</summary>
        public bool IsCertain { get; }

        internal Preview(Json json)
        {
            Asks = json["asks"].Bool;
            Hits = json["hits"].ToList(item0 => Read.Hit(item0));
            IsCertain = json["is_certain"].Bool;
        }
    }

    /// <summary>One of the two sides.</summary>
    public enum Side { Player, Enemy }

    /// <summary>The battle as one viewer may see it. Figures have their modifiers applied.</summary>
    public sealed class State
    {
        /// <summary>The unit whose turn it is.</summary>
        public uint Active { get; }
        public Awaiting Awaiting { get; }
        /// <summary>How many potions the belt holds.</summary>
        public long Belt { get; }
        public Campaign? Campaign { get; }
        /// <summary>First link first.</summary>
        public IReadOnlyList<Link> Chain { get; }
        public OpenChoice? Choice { get; }
        /// <summary>The gate that the wave is at.</summary>
        public string? Gate { get; }
        public IReadOnlyList<string> HeldGates { get; }
        /// <summary>The tag of the language that names and texts are in.</summary>
        public string Language { get; }
        /// <summary>Of the player's side, and of the enemy's.</summary>
        public IReadOnlyList<uint> Leaders { get; }
        /// <summary>The living units as they stand, the player's side first.</summary>
        public IReadOnlyList<uint> Line { get; }
        public Outcome? Outcome { get; }
        public uint Player { get; }
        public IReadOnlyList<Item> Potions { get; }
        public IReadOnlyList<Item> Relics { get; }
        /// <summary>On the timer or gate that the wave is at.</summary>
        public double? SecondsLeft { get; }
        /// <summary>From 1, and 0 in a campaign's camp.</summary>
        public long Turn { get; }
        /// <summary>Every unit that has been in the battle, in order of arrival.</summary>
        public IReadOnlyList<Unit> Units { get; }
        public IReadOnlyDictionary<string, Json> Variables { get; }
        /// <summary>All that is for sale. The Choice has those that the player can buy.</summary>
        public IReadOnlyList<Offer> Wares { get; }
        public Side? Winner { get; }

        internal State(Json json)
        {
            Active = json["active"].UInt;
            Awaiting = Read.Awaiting(json["awaiting"]);
            Belt = json["belt"].Long;
            Campaign = json["campaign"].IsNull ? (Campaign?)null : Read.Campaign(json["campaign"]);
            Chain = json["chain"].ToList(item0 => Read.Link(item0));
            Choice = json["choice"].IsNull ? (OpenChoice?)null : Read.OpenChoice(json["choice"]);
            Gate = json["gate"].IsNull ? (string?)null : json["gate"].Text;
            HeldGates = json["held_gates"].ToList(item0 => item0.Text);
            Language = json["language"].Text;
            Leaders = json["leaders"].ToList(item0 => item0.UInt);
            Line = json["line"].ToList(item0 => item0.UInt);
            Outcome = json["outcome"].IsNull ? (Outcome?)null : Read.Outcome(json["outcome"]);
            Player = json["player"].UInt;
            Potions = json["potions"].ToList(item0 => Read.Item(item0));
            Relics = json["relics"].ToList(item0 => Read.Item(item0));
            SecondsLeft = json["seconds_left"].IsNull ? (double?)null : json["seconds_left"].Double;
            Turn = json["turn"].Long;
            Units = json["units"].ToList(item0 => Read.Unit(item0));
            Variables = json["variables"].ToMap(item0 => item0);
            Wares = json["wares"].ToList(item0 => Read.Offer(item0));
            Winner = json["winner"].IsNull ? (Side?)null : Read.Side(json["winner"]);
        }
    }

    /// <summary>A status on a unit or card.</summary>
    public sealed class BattleStatus
    {
        public string Art { get; }
        public uint Entity { get; }
        public IReadOnlyDictionary<string, string> Fields { get; }
        public string Id { get; }
        public bool IsDebuff { get; }
        public bool IsGranted { get; }
        public IReadOnlyList<Keyword> Keywords { get; }
        public string Name { get; }
        public long Stacks { get; }
        public IReadOnlyList<string> Tags { get; }
        public string Text { get; }
        public IReadOnlyDictionary<string, Json> Variables { get; }

        internal BattleStatus(Json json)
        {
            Art = json["art"].Text;
            Entity = json["entity"].UInt;
            Fields = json["fields"].ToMap(item0 => item0.Text);
            Id = json["id"].Text;
            IsDebuff = json["is_debuff"].Bool;
            IsGranted = json["is_granted"].Bool;
            Keywords = json["keywords"].ToList(item0 => Read.Keyword(item0));
            Name = json["name"].Text;
            Stacks = json["stacks"].Long;
            Tags = json["tags"].ToList(item0 => item0.Text);
            Text = json["text"].Text;
            Variables = json["variables"].ToMap(item0 => item0);
        }
    }

    /// <summary>What a card or potion is aimed at.</summary>
    public enum Target { Enemy, Ally, AnyUnit, None }

    /// <summary>Some words of a card's text, or one figure in it.</summary>
    public sealed class TextPart
    {
        /// <summary>What the words name, such as status:weak or keyword:exhaust.</summary>
        public string? Link { get; }
        public Figure? Number { get; }
        public string Text { get; }

        internal TextPart(Json json)
        {
            Link = json["link"].IsNull ? (string?)null : json["link"].Text;
            Number = json["number"].IsNull ? (Figure?)null : Read.Figure(json["number"]);
            Text = json["text"].Text;
        }
    }

    /// <summary>How far the bot has come with a decision, and its best move so far.</summary>
    public sealed class Thought
    {
        /// <summary>What to do, unless a Choice is open.</summary>
        public LegalAction? Action { get; }
        public bool IsDone { get; }
        /// <summary>From 0 to 100.</summary>
        public uint Percent { get; }
        /// <summary>The answer to the open Choice. With no action and no picks, it skips.</summary>
        public IReadOnlyList<uint> Picks { get; }
        /// <summary>The unit that is to decide.</summary>
        public uint Player { get; }

        internal Thought(Json json)
        {
            Action = json["action"].IsNull ? (LegalAction?)null : Read.LegalAction(json["action"]);
            IsDone = json["is_done"].Bool;
            Percent = json["percent"].UInt;
            Picks = json["picks"].ToList(item0 => item0.UInt);
            Player = json["player"].UInt;
        }
    }

    /// <summary>A player, an ally or an enemy.</summary>
    public sealed class Unit
    {
        public IReadOnlyList<Ability> Abilities { get; }
        /// <summary>The path of its picture from the bundle's folder, or empty.</summary>
        public string Art { get; }
        public IReadOnlyList<uint> Attachments { get; }
        public long Block { get; }
        /// <summary>The card that it stands for.</summary>
        public uint? Card { get; }
        public uint Controller { get; }
        public long Energy { get; }
        public uint Entity { get; }
        public IReadOnlyDictionary<string, string> Fields { get; }
        /// <summary>Those that it has been given during the battle.</summary>
        public IReadOnlyList<string> GainedTags { get; }
        public long Hp { get; }
        public string Id { get; }
        public Intent? Intent { get; }
        public bool IsAlive { get; }
        /// <summary>Whether it sits out.</summary>
        public bool IsAway { get; }
        public bool IsSuppressed { get; }
        public long MaxEnergy { get; }
        public long MaxHp { get; }
        public string Name { get; }
        public uint Owner { get; }
        public Side Side { get; }
        public IReadOnlyDictionary<string, long> Stats { get; }
        public IReadOnlyList<BattleStatus> Statuses { get; }
        public IReadOnlyList<string> Tags { get; }
        public string Text { get; }
        public IReadOnlyDictionary<string, Json> Variables { get; }
        /// <summary>Top card first. A hidden card is null.</summary>
        public IReadOnlyDictionary<string, IReadOnlyList<Card?>> Zones { get; }

        internal Unit(Json json)
        {
            Abilities = json["abilities"].ToList(item0 => Read.Ability(item0));
            Art = json["art"].Text;
            Attachments = json["attachments"].ToList(item0 => item0.UInt);
            Block = json["block"].Long;
            Card = json["card"].IsNull ? (uint?)null : json["card"].UInt;
            Controller = json["controller"].UInt;
            Energy = json["energy"].Long;
            Entity = json["entity"].UInt;
            Fields = json["fields"].ToMap(item0 => item0.Text);
            GainedTags = json["gained_tags"].ToList(item0 => item0.Text);
            Hp = json["hp"].Long;
            Id = json["id"].Text;
            Intent = json["intent"].IsNull ? (Intent?)null : Read.Intent(json["intent"]);
            IsAlive = json["is_alive"].Bool;
            IsAway = json["is_away"].Bool;
            IsSuppressed = json["is_suppressed"].Bool;
            MaxEnergy = json["max_energy"].Long;
            MaxHp = json["max_hp"].Long;
            Name = json["name"].Text;
            Owner = json["owner"].UInt;
            Side = Read.Side(json["side"]);
            Stats = json["stats"].ToMap(item0 => item0.Long);
            Statuses = json["statuses"].ToList(item0 => Read.BattleStatus(item0));
            Tags = json["tags"].ToList(item0 => item0.Text);
            Text = json["text"].Text;
            Variables = json["variables"].ToMap(item0 => item0);
            Zones = json["zones"].ToMap(item0 => item0.ToList(item1 => item1.IsNull ? (Card?)null : Read.Card(item1)));
        }
    }

    static partial class Read
    {
        internal static Ability Ability(Json json) => new Ability(json);
        internal static Campaign Campaign(Json json) => new Campaign(json);
        internal static Card Card(Json json) => new Card(json);
        internal static DamageKind DamageKind(Json json) => Word<DamageKind>(json);
        internal static BattleEvent BattleEvent(Json json) => json["type"].Text switch
        {
            "turn_started" => new TurnStartedEvent(json),
            "phase" => new PhaseEvent(json),
            "card_played" => new CardPlayedEvent(json),
            "card_moved" => new CardMovedEvent(json),
            "card_changed" => new CardChangedEvent(json),
            "revealed" => new RevealedEvent(json),
            "turned_face_down" => new TurnedFaceDownEvent(json),
            "draw_forbidden" => new DrawForbiddenEvent(json),
            "shuffled" => new ShuffledEvent(json),
            "damaged" => new DamagedEvent(json),
            "healed" => new HealedEvent(json),
            "block_gained" => new BlockGainedEvent(json),
            "stat_changed" => new StatChangedEvent(json),
            "status_changed" => new StatusChangedEvent(json),
            "intent_changed" => new IntentChangedEvent(json),
            "acted" => new ActedEvent(json),
            "summoned" => new SummonedEvent(json),
            "died" => new DiedEvent(json),
            "left" => new LeftEvent(json),
            "unit_changed" => new UnitChangedEvent(json),
            "unit_moved" => new UnitMovedEvent(json),
            "sat_out" => new SatOutEvent(json),
            "returned" => new ReturnedEvent(json),
            "attached" => new AttachedEvent(json),
            "custom" => new CustomEvent(json),
            "item_gained" => new ItemGainedEvent(json),
            "item_lost" => new ItemLostEvent(json),
            "potion_used" => new PotionUsedEvent(json),
            "variable_changed" => new VariableChangedEvent(json),
            "deck_changed" => new DeckChangedEvent(json),
            "fight_began" => new FightBeganEvent(json),
            "fight_ended" => new FightEndedEvent(json),
            "link_added" => new LinkAddedEvent(json),
            "link_aimed" => new LinkAimedEvent(json),
            "link_negated" => new LinkNegatedEvent(json),
            "link_resolving" => new LinkResolvingEvent(json),
            "link_fizzled" => new LinkFizzledEvent(json),
            "delayed_scheduled" => new DelayedScheduledEvent(json),
            "delayed_fired" => new DelayedFiredEvent(json),
            "delayed_cancelled" => new DelayedCancelledEvent(json),
            "cue" => new CueEvent(json),
            "log" => new LogEvent(json),
            "fault" => new FaultEvent(json),
            "question_fault" => new QuestionFaultEvent(json),
            "conceded" => new ConcededEvent(json),
            "ended" => new EndedEvent(json),
            "wave_ended" => new WaveEndedEvent(json),
            "changed" => new ChangedEvent(json),
            _ => new BattleEvent(json),
        };
        internal static Figure Figure(Json json) => new Figure(json);
        internal static Hit Hit(Json json) => new Hit(json);
        internal static Intent Intent(Json json) => new Intent(json);
        internal static Item Item(Json json) => new Item(json);
        internal static Keyword Keyword(Json json) => new Keyword(json);
        internal static Link Link(Json json) => new Link(json);
        internal static Look Look(Json json) => Word<Look>(json);
        internal static Negation Negation(Json json) => Word<Negation>(json);
        internal static Offer Offer(Json json) => new Offer(json);
        internal static OpenChoice OpenChoice(Json json) => new OpenChoice(json);
        internal static Outcome Outcome(Json json) => Word<Outcome>(json);
        internal static Preview Preview(Json json) => new Preview(json);
        internal static Side Side(Json json) => Word<Side>(json);
        internal static State State(Json json) => new State(json);
        internal static BattleStatus BattleStatus(Json json) => new BattleStatus(json);
        internal static Target Target(Json json) => Word<Target>(json);
        internal static TextPart TextPart(Json json) => new TextPart(json);
        internal static Thought Thought(Json json) => new Thought(json);
        internal static Unit Unit(Json json) => new Unit(json);
    }
}
