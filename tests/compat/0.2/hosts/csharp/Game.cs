using System;
using System.IO;
using System.Linq;
using System.Numerics;
using Bosskit;
using Knight = Old.Game.KnightFight;

// A game written against this release's package, and the class that `bosskit build` writes.
// usage: Game [declarations]
static class Game
{
    static void Show(string what, params object[] values) =>
        Console.WriteLine($"{what}: {string.Join(" ", values.Select(value => value ?? "null"))}");

    static bool Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T) { return true; }
        return false;
    }

    static Knight.KnightHitMessage Blow(int damage) =>
        new Knight.KnightHitMessage { Blow = new Knight.Blow { Damage = damage, From = new Vec2(1, 2) } };

    static void Main(string[] arguments)
    {
        if (arguments.Length > 0)
        {
            foreach (string line in Declarations.List()) Console.WriteLine(line);
            return;
        }
        UseValues();
        UseScripts();
        UseTypedNames();
        UseActors();
        UseBullets();
        UseHistory();
    }

    static void UseValues()
    {
        Num half = 0.5;
        Show("Num", half.Bits, (float)half, Num.FromBits(-16384).ToDouble(), Throws<ArgumentOutOfRangeException>(() => half = 40000));
        Show("Angle", Angle.FromDegrees(90).Bits, Angle.FromRadians(Math.PI / 4).Degrees, Angle.FromBits(1 << 30).Radians.ToString("f3"));
        Vec2 flat = new Vector2(1, 2);
        Vec3 deep = new Vector3(1, 2, 3);
        Show("vectors", flat.X.Bits, ((Vector2)flat).Y, deep.Z.Bits, ((Vector3)deep).Y, (bool)(Bool)true, default(Actor).IsNone);
    }

    static void UseScripts()
    {
        using var script = Script.Compile("knight.boss");
        Show("script", Script.Version.Length > 0, script.Rate, string.Join(",", script.Files));
        NameInfo Named(string name) => script.Names.First(each => each.FullName == name);
        foreach (NameInfo name in new[] { "rank", "visits", "Imp.push", "Knight.hit", "swing", "swing.done", "ground" }.Select(Named))
            Show(name.FullName, name.Name, name.Kind, name.Role, name.Traits, name.Words, name.Type.Kind, script.Names[name.Id - 1] == name);
        TypeInfo rank = Named("rank").Type, weights = Named("weights").Type;
        Show("types", rank.Name, rank.Low, rank.High, weights.Words, weights.Length, weights.Element.Kind);
        TypeCase leap = Named("next").Type.Cases[1];
        Show("parts", leap.Name, leap.Fields[0].Name, leap.Fields[0].Offset, Named("ground").Arguments.Fields[0].Type.Kind);

        try { Script.FromText("var speed = 1\nact main { wait sped }", "typo.boss"); }
        catch (ScriptException failure)
        {
            Diagnostic found = failure.Diagnostics[0];
            Show("typo", failure.Files[0], found.IsError, found.Code, found.File, found.Line, found.Column, found.EndLine, found.EndColumn);
            Show("its words", failure.Message.Contains(found.Message), found.Hint != null);
        }
        using var doubtful = Script.FromText("var first = second\nvar second = 1\nact main { wait first }");
        Show("warning", doubtful.Diagnostics[0].Code, doubtful.Diagnostics[0].File);
        Show("image", Throws<ScriptException>(() => Script.FromImage(new byte[8])));

        using var stuck = Script.Compile("inside/stuck.boss", path => File.ReadAllBytes(Path.GetFileName(path)));
        Findings findings = stuck.Check();
        Show("check", stuck.Rate, findings.Verdict, findings.Report.Length > 0, findings.Json.Contains("\"verdict\""));
        Show("with a bot", stuck.Check(bot: "patient").Verdict, stuck.Check("patient", findings.Replay, states: 1000).Verdict);
    }

    static void UseTypedNames()
    {
        using var script = Knight.LoadImage();
        using var fight = new Fight(script, seed: 5, options: FightOptions.Looks);
        var knight = new Knight(fight);
        knight.Rank.Set(4);
        knight.Temper.Set(Knight.Mood.Angry);
        knight.Visits.Set(2);
        knight.Lean.Set(Angle.FromDegrees(45));
        knight.Player.Set(new Vec2(20, 30));
        knight.Camera.Set(new Vec3(1, 2, 3));
        knight.Guarding.Set(true);
        knight.Line.Set(script.FindText("take that"));
        knight.Next.Set(new Knight.Move { Which = Knight.MoveCase.Leap, AsLeap = new Knight.MoveLeap { Height = 3 } });
        knight.Weights.Set(new Knight.WeightsArray { [Knight.WeightsArray.Length - 1] = 0.5 });
        fight.SetAnswerer((id, actor, given, result) =>
        {
            result[0] = given[0] * 2;
            return id == knight.Ground.Id;
        });
        Show("start", knight.Fight.Start(), fight.Step(), fight.Frame, fight.Ending, fight.Fault);
        Show("read", knight.FloorAt.Get().ToDouble(), knight.Glow.Get(), knight.RestLeft.Get(), fight.Read(knight.Line.Get()),
             knight.Next.Get().AsLeap.Height, knight.Weights.Get()[2].ToDouble(), knight.Pos.Get(fight.NextActor(knight.KnightActor)).Y.ToDouble());
        Show("refused", Throws<BosskitException>(() => knight.Rank.Set(1)), Throws<BosskitException>(() => fight.Find(NameKind.Variable, "nobody")));
        Show("waiting", fight.ListCalls()[0].Event.Call, fight.GetWaitReport().Contains("swing"));

        while (fight.Status == Status.Running && fight.Frame < 20)
        {
            while (fight.NextEvent(out FightEvent next))
            {
                if (knight.Ready.Is(next)) Show("ready", next.Id == knight.Ready, fight.KindOf(next.Actor) == knight.KnightActor, next.Words.Length);
                if (knight.Roar.Is(next, out Knight.RoarEvent roar)) Show("roar", roar.Volume.ToDouble(), roar.Mood, roar.At.X.ToDouble());
                if (knight.Struck.Is(next)) Show("struck", next.Read<Knight.StruckEvent>().Blow.Damage);
                if (knight.Swing.Is(next, out Knight.SwingArguments swing)) Show("swing", next.Call, swing.Mood);
                if (knight.Swing.Is(next) && next.Call == 1) knight.Swing.End(next.Call, true);
                if (knight.Swing.IsCancelled(next)) Show("cancelled", next.Call);
                if (knight.Bow.Is(next)) knight.Bow.End(next.Call);
            }
            if (fight.Frame == 3) knight.KnightStagger.Post();
            if (fight.Frame >= 4 && fight.Frame <= 5) knight.KnightHit.Post(Blow(50));
            fight.Step();
        }
        Show("end", fight.Status, fight.Frame, fight.Ending, knight.Landed.Get(), knight.KnightHp.Get(), fight.Hash.ToString("x16"));

        using var played = new Fight(script, 5, FightOptions.StandIns);
        played.StartBot(new Knight(played).HeroBot);
        while (played.Frame < 200 && played.Step() == Status.Running) { }
        Show("the bot", played.Frame, played.Hash.ToString("x16"));
    }

    static void UseActors()
    {
        using var script = Knight.LoadImage();
        using var fight = new Fight(script);
        var knight = new Knight(fight);
        knight.KnightCallSquire.Post();
        Actor squire = knight.Squire.Get(), imp = fight.Spawn(knight.ImpActor);
        Show("imps", fight.NextActor(knight.ImpActor, after: squire) == imp, squire != imp, fight.ActorNumbered(fight.NumberOf(imp)).Equals(imp));
        knight.ImpPush.Set(3, imp);
        fight.Pause(imp, 2);
        for (int frame = 0; frame < 5; frame++) fight.Step();
        Show("imp", fight.Get<int>(knight.ImpPush, imp), knight.ImpAge.Get(imp), knight.ImpAge.Get());
        knight.ImpKick.Post(imp);
        fight.Despawn(squire);
        fight.Abort();
        Show("gone", fight.KindOf(imp), fight.NumberOf(squire), fight.Status, fight.Ending);
    }

    static void UseBullets()
    {
        using var script = Knight.LoadImage();
        using var fight = new Fight(script);
        var knight = new Knight(fight);
        fight.Step();
        var at = new Vec2(240, 100);
        Span<BulletRef> hits = stackalloc BulletRef[2];
        Show("hits", fight.BulletKinds, fight.Hits(at, 5), fight.Hits(at, 5, knight.BeamBullet), fight.ListHits(at, 5, hits), hits[0].Row);
        Bullets rocks = fight.GetBullets(hits[0].Index), beams = fight.GetBullets(1);
        Show("rocks", rocks.Kind == knight.RockBullet, rocks.Count, rocks.Capacity, rocks.Dropped, rocks.Shape, rocks.Radius.ToDouble());
        Show("columns", rocks.X[0].ToDouble(), rocks.Y[0].ToDouble(), rocks.Angle[0].Degrees, rocks.Speed[0].ToDouble(),
             rocks.PositionAt(0).Y.ToDouble(), rocks.Column(BulletField.Y)[0]);
        Span<int> words = stackalloc int[1];
        Show("fields", rocks.Read(BulletField.Color, words), words[0].ToString("x8"), rocks.Read(rocks.FindField("worth"), words), words[0]);
        Span<Vec2> points = stackalloc Vec2[beams.MostPoints];
        Show("beam", beams.Length.ToDouble(), beams.ReadPoints(0, points), points[1].X.ToDouble());
        Show("bomb", fight.CancelBullets(at, 9, knight.BeamBullet), fight.CancelBullets(at, 9));
    }

    static void UseHistory()
    {
        using var script = Script.Compile("knight.boss");
        using var fight = new Fight(script, 5, FightOptions.Record);
        var knight = new Knight(fight);
        fight.Step();
        var snapshot = new byte[fight.SnapshotSize];
        Show("snapshot", fight.Snapshot(snapshot) == snapshot.Length);
        fight.Set(fight.Find(NameKind.Variable, "divisor"), 0);
        Show("fault", fight.Step(), fight.Fault.File, fight.Fault.Line, fight.Fault.Frame, fight.Fault.Report.Contains("10 / divisor"));
        Show("restored", fight.Restore(snapshot), fight.Frame);
        fight.Post(fight.Find(NameKind.Message, "Knight.hit"), Blow(40));
        fight.EndCall(fight.Find(NameKind.Event, "swing"), 1, (Bool)true);
        fight.Step();
        File.WriteAllText("game.replay", fight.GetReplay());
        Show("replay", fight.Hash.ToString("x16"));

        File.WriteAllText("edited.boss", "var added = 41\nuse \"knight.boss\"");
        using var edited = Script.Compile("edited.boss");
        fight.Reload(edited);
        Show("reloaded", fight.Script == edited, new Variable<int>(fight, "added").Get(), knight.KnightHp.Get(), knight.Landed.Get());
    }
}
