// Makes the moves of c/play.c from the typed results, and checks those: Example BUNDLE SETUP_JSON SEEDS
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Cardwave;

static class Example
{
    const int ConcededSeed = 3, ConcededMove = 2;

    static void Main(string[] arguments)
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        using var content = new Content(File.ReadAllText(arguments[0]));
        Require(content.ReadCards().All(card => string.Concat(card.Parts.Select(part => part.Text)) == card.Text), "parts");
        for (ulong seed = 0; seed < ulong.Parse(arguments[2]); seed++)
        {
            using var battle = Battle.Start(content, arguments[1], seed);
            RequireUnknownActionFails(battle);
            for (var moves = 0; Decide(battle, FinishWave(battle), seed, moves); moves++) { }
            Console.WriteLine(battle.State());
            Console.WriteLine(battle.CarryOver());
        }
    }

    static State FinishWave(Battle battle)
    {
        while (true)
        {
            var awaiting = battle.Run();
            Console.WriteLine(battle.Events(clear: false));
            Check(battle, battle.ReadEvents());
            if (awaiting == Awaiting.Input || awaiting == Awaiting.Choice) return battle.ReadState();
            battle.Tick(0.25);
        }
    }

    /// <summary>False once the battle is over.</summary>
    static bool Decide(Battle battle, State state, ulong seed, int moves)
    {
        var actions = battle.Actions();
        if (state.Outcome != null) return false;
        if (moves == 0 && battle.ReadThought(budget: 100).Action is LegalAction hint)
            Require(actions.Contains(hint), "a legal action from the bot");
        if (seed == ConcededSeed && moves == ConcededMove) battle.Concede(state.Player);
        else if (state.Choice?.Fewest is uint fewest) battle.Choose(Enumerable.Range(0, (int)fewest).Select(place => (uint)place).ToArray());
        else battle.Do(actions[actions.Length == 1 ? 0 : moves % (actions.Length - 1)]);
        return true;
    }

    static void Check(Battle battle, IReadOnlyList<BattleEvent> events)
    {
        Require(events.All(happened => happened.GetType() != typeof(BattleEvent)), "a type for each event");
        foreach (var hit in events.OfType<DamagedEvent>())
            Require(hit.Lost <= hit.Amount && battle.ReadEntity(hit.Target) is Unit, "a unit for each hit");
        foreach (var play in events.OfType<CardPlayedEvent>())
            Require(battle.ReadEntity(play.Card) is Card, "a card for each play");
    }

    static void RequireUnknownActionFails(Battle battle)
    {
        try { battle.Do(new LegalAction { Kind = (ActionKind)99 }); }
        catch (CardwaveException error) when (error.Status == Status.BadArgument) { return; }
        Require(false, "an error for an unknown action");
    }

    static void Require(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException($"expected {what}");
    }
}
