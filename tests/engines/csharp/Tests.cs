using System;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using Bosskit;

// Uses the package as a game would. Each public method is a test.
public static class Tests
{
    static string root, replayPath;

    static string OgreText => File.ReadAllText(root + "/tests/engines/ogre.boss");
    static readonly Ogre.OgreHitMessage Hit = new Ogre.OgreHitMessage { Blow = new Ogre.Blow { Damage = 10, From = new Vec2(1, 2) } };

    static int Main(string[] arguments)
    {
        (root, replayPath) = (arguments[0], arguments[1]);
        foreach (MethodInfo test in typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            test.Invoke(null, null);
            Console.WriteLine("ok: " + test.Name);
        }
        Console.WriteLine("passed: all");
        return 0;
    }

    static void Expect<T>(T found, T wanted)
    {
        if (!Equals(found, wanted)) throw new Exception($"expected {wanted}, found {found}");
    }

    static T Throws<T>(Action action, string words) where T : Exception
    {
        try { action(); }
        catch (T failure) when (failure.Message.Contains(words)) { return failure; }
        throw new Exception("expected " + words);
    }

    // Debian's Mono cannot index a ReadOnlySpan.
    static T First<T>(ReadOnlySpan<T> span) => System.Runtime.InteropServices.MemoryMarshal.GetReference(span);

    static Ogre NewOgre(FightOptions options = FightOptions.Record)
    {
        using Script script = Script.FromText(OgreText, "ogre.boss");
        return new Ogre(new Fight(script, 1, options));
    }

    public static void TheCheeseHasTheNativeHash()
    {
        foreach (Script script in new[] { Script.Compile(root + "/examples/cheese/cheese.boss"), Cheese.LoadImage() })
        {
            using var fight = new Fight(script, seed: 1);
            fight.StartBot(new Cheese(fight).HeroBot);
            while (fight.Step() == Status.Running) { }
            Expect(fight.Ending, "won");
            Expect(fight.Hash.ToString("x16"), Environment.GetEnvironmentVariable("CHEESE_HASH"));
        }
    }

    public static void NamesAreTyped()
    {
        var ogre = new Ogre(new Fight(Script.FromText(OgreText)));
        ogre.Rank.Set(4);
        ogre.Temper.Set(Ogre.Mood.Angry);
        ogre.Player.Set(new Vector2(1.5f, -2));
        ogre.Next.Set(new Ogre.Move { Which = Ogre.MoveCase.Leap, AsLeap = new Ogre.MoveLeap { Height = 3 } });
        ogre.Weights.Set(new Ogre.WeightsArray { [2] = 0.25 });
        ogre.Line.Set(ogre.Fight.Script.FindText("grr"));
        ogre.Fight.Step();
        Expect<Vector2>(ogre.Player.Get(), new Vector2(1.5f, -2));
        Expect((ogre.Next.Get().AsLeap.Height, ogre.Weights.Get()[2].ToDouble()), (3, 0.25));
        Expect((ogre.Lean.Get().Degrees, ogre.Fight.Read(ogre.Line.Get())), (90f, "grr"));
        Expect(ogre.Fight.NextEvent(out FightEvent first) && ogre.Ready.Is(first), true);
        ogre.Fight.NextEvent(out FightEvent second);
        Expect(ogre.Roar.Is(second, out Ogre.RoarEvent roar), true);
        Expect((roar.Volume.ToDouble(), roar.Mood, (float)roar.At.Y), (2.0, Ogre.Mood.Angry, 100f));
        Expect(ogre.Fight.KindOf(second.Actor), ogre.OgreActor.Id);
    }

    public static void EveryTypedNameIsFoundAndFits()
    {
        var awkward = new MyGame.Awkward(new Fight(MyGame.Awkward.LoadImage()));
        Expect((awkward.LoadImage_.Get(), awkward.LoadImage__.Get()), (1, 2));
        Expect(awkward.Fight_.Get().Grid[2][1].Y.Bits, 0);
        foreach (object boss in new object[] { awkward, new Skeith(new Fight(Skeith.LoadImage())), new TwoKnights(new Fight(TwoKnights.LoadImage())) })
        {
            var fight = (Fight)boss.GetType().GetField("Fight").GetValue(boss);
            foreach (Name name in boss.GetType().GetFields().Select(field => field.GetValue(boss)).OfType<Name>())
            {
                int words = fight.Script.Names[name.Id - 1].Words;
                Type value = name.GetType().GenericTypeArguments.FirstOrDefault();
                if (value != null && value != typeof(NoFields))
                    Expect((name, value.IsEnum ? 4 : System.Runtime.InteropServices.Marshal.SizeOf(value)), (name, 4 * words));
            }
        }
    }

    public static void CallsHaveIdentities()
    {
        Ogre ogre = NewOgre();
        ogre.Fight.Step();
        uint call = ogre.Fight.ListCalls().Single().Event.Call;
        Expect(ogre.Fight.GetWaitReport().Contains("swing", StringComparison.Ordinal), true);
        ogre.Swing.End(call, true);
        ogre.Fight.Step();
        ogre.Swing.End(call, true);
        ogre.OgreStagger.Post();
        ogre.Fight.Step();
        uint cancelled = 0;
        while (ogre.Fight.NextEvent(out FightEvent next))
            if (ogre.Swing.IsCancelled(next)) cancelled = next.Call;
        Expect((ogre.Landed.Get(), cancelled), (1, call + 1));
    }

    public static void AFrameAllocatesNothing()
    {
        Ogre ogre = NewOgre(FightOptions.None);
        Fight fight = ogre.Fight;
        var snapshot = new byte[1 << 16];
        var touching = new BulletRef[4];
        long before = 0, seen = 0;
        for (int frame = 0; frame < 90; frame++)
        {
            if (frame == 10) before = GC.GetAllocatedBytesForCurrentThread();
            ogre.Player.Set(new Vector2(frame, 500));
            if (frame % 20 == 0) ogre.OgreHit.Post(Hit);
            fight.Step();
            while (fight.NextEvent(out FightEvent next))
                if (ogre.Swing.Is(next, out _)) ogre.Swing.End(next.Call, true);
            Bullets rocks = fight.GetBullets(0);
            seen += First(rocks.Y).Bits == (104 + 4 * frame) << 16 && First(rocks.Column(BulletField.Radius)) == 9 << 16 ? 1 : 0;
            seen += fight.Hits(rocks.PositionAt(0), 1, ogre.RockBullet);
            seen += fight.ListHits(rocks.PositionAt(0), 1, touching, ogre.RockBullet);
            seen += ogre.OgreHp.Get() > 0 && fight.Ending == null ? 1 : 0;
            fight.Restore(snapshot.AsSpan(0, fight.Snapshot(snapshot)));
        }
        Expect(GC.GetAllocatedBytesForCurrentThread() - before, 0);
        Expect((seen, ogre.Landed.Get()), (360, 89));
    }

    public static void AnEditIsReloaded()
    {
        Ogre ogre = NewOgre();
        ogre.OgreHit.Post(Hit);
        for (int i = 0; i < 30; i++) ogre.Fight.Step();
        File.WriteAllText(replayPath, ogre.Fight.GetReplay());
        ogre.Fight.Reload(Script.FromText("var shifts_the_ids = 0\n" + OgreText.Replace("* 1", "* 3")));
        Expect((ogre.OgreHp.Get(), ogre.Fight.Frame), (70, 30));
    }

    public static void ErrorsAreRecords()
    {
        Diagnostic found = Throws<ScriptException>(() => Script.FromText("\nvar x = y", "é.boss"), "é.boss:2:9").Diagnostics[0];
        Expect((found.Code, found.File, found.Line, found.IsError), ("unknown-name", "é.boss", 2, true));
        Throws<ScriptException>(() => Script.Compile("no such.boss"), "no such.boss");
        Throws<ScriptException>(() => Script.FromImage(new byte[64]), "image");
        Throws<IOException>(() => Script.Compile("a.boss", _ => throw new IOException("mine")), "mine");
    }

    public static void MistakesThrowAndChangeNothing()
    {
        Ogre ogre = NewOgre();
        Fight fight = ogre.Fight;
        fight.Step();
        ulong before = fight.Hash;
        Throws<BosskitException>(() => ogre.OgreHit.Post(default), "Ogre.hit");
        Throws<BosskitException>(() => ogre.Rank.Set(3), "rank");
        Throws<BosskitException>(() => fight.Set(ogre.Tint, (short)1), "tint");
        Throws<BosskitException>(() => fight.Find(NameKind.Variable, "palyer"), "player");
        Throws<BosskitException>(() => fight.Snapshot(new byte[8]), "takes");
        Throws<ArgumentOutOfRangeException>(() => ogre.Player.Set(new Vector2(float.NaN, 0)), "32768");
        Throws<ArgumentOutOfRangeException>(() => fight.GetBullets(2), "index");
        Expect(fight.Hash, before);
        fight.Dispose();
        Throws<ObjectDisposedException>(() => fight.Step(), "");
        Throws<ObjectDisposedException>(() => ogre.OgreHp.Get(), "");
    }

    public static void AFaultNamesItsLine()
    {
        Ogre ogre = NewOgre();
        Expect(ogre.Fight.Fault, null);
        ogre.Divisor.Set(0);
        Expect(ogre.Fight.Step(), Status.Faulted);
        Expect(OgreText.Split('\n')[ogre.Fight.Fault.Line - 1].Trim(), "share = 10 / divisor");
        Expect((ogre.Fight.Fault.File, ogre.Fight.Fault.Frame), ("ogre.boss", 0));
    }

    public static void TheGameAnswersQuestions()
    {
        var ogre = new Ogre(new Fight(Ogre.LoadImage()));
        ogre.Fight.SetAnswerer((id, actor, arguments, result) =>
        {
            result[0] = 2 * First(arguments);
            return id == ogre.Ground.Id;
        });
        GC.Collect();
        ogre.Fight.Step();
        Expect<float>(ogre.FloorAt.Get(), 6);
        Ogre other = NewOgre();
        other.Fight.SetAnswerer((id, actor, arguments, result) => other.Fight.Step() == Status.Running);
        Throws<BosskitException>(() => other.Fight.Step(), "");
        Expect<float>(other.FloorAt.Get(), 7);
    }

    public static void TypesAreDescribed()
    {
        var names = Script.FromText(OgreText).Names;
        Bosskit.TypeInfo height = names.Single(name => name.Name == "next").Type.Cases[1].Fields[0].Type;
        Expect((height.Low, height.High), (1, 9));
        Expect(names.Single(name => name.Name == "weights").Type.Element.Kind, ValueKind.Num);
        Expect(Script.FromText("act main { wait 3; finish won }").Check().Verdict, "proved");
    }

    public static void ForgottenObjectsAreFreedInAnyOrder()
    {
        for (int i = 0; i < 50; i++) new Fight(Ogre.LoadImage()).SetAnswerer((id, actor, arguments, result) => false);
        Ogre kept = NewOgre();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Expect(kept.Fight.Step(), Status.Running);
    }

    public static void TheGuidesGameIsWon() => Expect(Game.Main(), 0);
}
