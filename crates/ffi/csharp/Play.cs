// Plays whole battles and prints their events, as c/play.c does: Play.exe BUNDLE SETUP_JSON SEEDS
using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Cardwave;

static class Play
{
    const int ConcededSeed = 3, ConcededMove = 2;

    static int Main(string[] arguments)
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        try
        {
            using (var content = new Content(File.ReadAllText(arguments[0])))
                for (ulong seed = 0; seed < ulong.Parse(arguments[2]); seed++) Whole(content, Battle.Start(content, arguments[1], seed), seed);
            return 0;
        }
        catch (CardwaveException error)
        {
            Console.Error.WriteLine($"error {(int)error.Status}: {error.Message}");
            return 1;
        }
    }

    static uint UnitIn(Battle battle, string field) => uint.Parse(Regex.Match(battle.State(), $"\"{field}\":(\\d+)").Groups[1].Value);

    static void Answer(Battle battle, bool seated)
    {
        var choice = battle.OpenChoice();
        var picks = Enumerable.Range(0, (int)choice.Fewest).Select(place => (uint)place).ToArray();
        if (seated) battle.ChooseAs(choice.Chooser, picks);
        else battle.Choose(picks);
    }

    static void Act(Battle battle, LegalAction action, bool seated)
    {
        var active = UnitIn(battle, "active");
        if (!seated) battle.Do(action);
        else if (action.Kind == ActionKind.Play) battle.PlayAs(active, action.Subject, action.Target);
        else if (action.Kind == ActionKind.Activate) battle.ActivateAs(active, action.Subject, action.Ability);
        else if (action.Kind == ActionKind.UsePotion) battle.UsePotionAs(active, action.Subject, action.Target);
        else battle.EndTurnAs(active);
    }

    static void Whole(Content content, Battle battle, ulong seed)
    {
        // In every other battle, each input names who makes it.
        var seated = seed % 2 == 1;
        var player = UnitIn(battle, "player");
        for (var moves = 0; ;)
        {
            var awaiting = battle.Run();
            Console.WriteLine(battle.Events());
            if (awaiting != Awaiting.Input && awaiting != Awaiting.Choice)
            {
                battle.Tick(0.25);
                continue;
            }
            var actions = battle.Actions();
            if (seed == ConcededSeed && moves == ConcededMove) battle.Concede(player);
            else if (awaiting == Awaiting.Choice)
            {
                using (var old = battle) battle = Battle.Load(content, old.Save());
                Answer(battle, seated);
            }
            else if (actions.Length > 0) Act(battle, actions[actions.Length == 1 ? 0 : moves % (actions.Length - 1)], seated);
            else break;
            moves++;
        }
        Console.WriteLine(battle.State());
        Console.WriteLine(battle.CarryOver());
        battle.Dispose();
    }
}
