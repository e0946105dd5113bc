// Plays whole battles and prints their events, as c/play.c does: Play.exe BUNDLE SETUP_JSON SEEDS
using System;
using System.IO;
using System.Linq;
using Cardwave;

static class Play
{
    static int Main(string[] arguments)
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        try
        {
            using (var content = new Content(File.ReadAllText(arguments[0])))
                for (ulong seed = 0; seed < ulong.Parse(arguments[2]); seed++) Whole(content, Battle.Start(content, arguments[1], seed));
            return 0;
        }
        catch (CardwaveException error)
        {
            Console.Error.WriteLine($"error {(int)error.Status}: {error.Message}");
            return 1;
        }
    }

    static void Whole(Content content, Battle battle)
    {
        for (var moves = 0; ; moves++)
        {
            var awaiting = battle.Run();
            Console.WriteLine(battle.Events());
            var actions = battle.Actions();
            if (awaiting == Awaiting.Choice)
            {
                using (var old = battle) battle = Battle.Load(content, old.Save());
                battle.Choose(Enumerable.Range(0, (int)battle.OpenChoice().Fewest).Select(place => (uint)place).ToArray());
            }
            else if (awaiting != Awaiting.Input) battle.Tick(0.25);
            else if (actions.Length > 0) battle.Do(actions[actions.Length == 1 ? 0 : moves % (actions.Length - 1)]);
            else break;
        }
        Console.WriteLine(battle.State());
        battle.Dispose();
    }
}
