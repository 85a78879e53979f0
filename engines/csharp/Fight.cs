using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Bosskit
{
    [Flags]
    public enum FightOptions
    {
        None = 0,
        /// <summary>Keep every input and up to 256 MiB of snapshots, for a replay and for reloading.</summary>
        Record = 1,
        /// <summary>Run the body of each extern act in place of waiting for the game.</summary>
        StandIns = 2,
        /// <summary>Also run the script's cosmetic variables.</summary>
        Looks = 4,
    }

    /// <summary>Answers an extern fn in <paramref name="result"/>, or returns false to let its body answer.</summary>
    public delegate bool Answerer(int id, Actor actor, ReadOnlySpan<int> arguments, Span<int> result);

    /// <summary>
    /// One fight. Use it from one thread at a time. A mistaken call throws <see cref="BosskitException"/>
    /// and changes nothing; a fight that is over ignores what it is told. No call that a frame needs
    /// allocates. Names go by their ids, from <see cref="Find"/>; a class from
    /// <c>bosskit build -o NAME.cs</c> wraps them in types.
    /// </summary>
    public sealed unsafe partial class Fight : IDisposable
    {
        private static readonly Native.Answerer AnswerForLibrary = Answer;

        private readonly BoutHandle bout;
        private readonly FightHandle fight;
        private GCHandle self; // weak: how the library's questions find this object
        private Answerer? answerer;
        private ExceptionDispatchInfo? answerFailure;

        /// <summary>Makes a fight that has not started, so its params can be set.</summary>
        public Fight(Script script, uint seed = 0, FightOptions options = FightOptions.None)
        {
            Script = script;
            bout = Native.bk_bout_open(script.Handle, seed, options);
            IntPtr inside = Native.bk_bout_fight(bout);
            if (inside == IntPtr.Zero)
                using (bout)
                    throw Problem();
            fight = new FightHandle(bout, inside);
        }

        ~Fight()
        {
            if (self.IsAllocated) self.Free();
        }

        /// <summary>The script that it plays now.</summary>
        public Script Script { get; private set; }

        public Status Status => Native.bk_get_status(fight);

        /// <summary>The number of the next frame to run, from 0.</summary>
        public int Frame => Native.bk_frame(fight);

        /// <summary>What the script gave to <c>finish</c>, or null.</summary>
        public string? Ending => Native.bk_ending(fight) is int id and > 0 ? Script.Names[id - 1].Name : null;

        /// <summary>A hash of the fight's state. The command prints it with the format "x16".</summary>
        public ulong Hash => Native.bk_hash(fight);

        /// <summary>What stopped the fight, or null.</summary>
        public Fault? Fault
        {
            get
            {
                Native.Fault found;
                Native.bk_get_fault_into(fight, &found);
                Fault? fault = found.Kind == 0 ? null : new Fault(found, Copy(Native.bk_bout_fault_report(bout)));
                GC.KeepAlive(this);
                return fault;
            }
        }

        /// <summary>What each track waits on, and where: the first thing to print when a boss stalls.</summary>
        public string GetWaitReport() => Copy(Native.bk_bout_wait_report(bout));

        /// <summary>The id of "name" or "Actor.name". It lasts until a reload.</summary>
        public int Find(NameKind kind, string name) =>
            Native.bk_bout_find(bout, kind, Native.Utf8(name)) is int id and > 0 ? id : throw Problem();

        /// <summary>Runs one frame. A fault in the script is a status, and never an exception.</summary>
        public Status Step() => Check(Native.bk_bout_step(bout), 0);

        /// <summary>Creates the first actors now, as the first step or message would.</summary>
        public Status Start() => Check(Native.bk_start(fight), 0);

        /// <summary>Ends the fight with no ending, running every defer.</summary>
        public void Abort() => Check(Native.bk_abort(fight), 0);

        /// <summary>Lets one of the script's bots play the game's part.</summary>
        public void StartBot(int bot) => Check(Native.bk_bout_start_bot(bout, bot), bot);

        /// <summary>Sets an input. Before the start it also sets params and saved variables.</summary>
        public void Set<T>(int variable, T value, Actor actor = default) where T : unmanaged =>
            Check(Native.bk_set(fight, actor.Handle, variable, &value, Words.In<T>()), variable);

        /// <summary>Reads any variable. An actor's needs that actor to be there.</summary>
        public T Get<T>(int variable, Actor actor = default) where T : unmanaged
        {
            T value = default;
            Check(Native.bk_get(fight, actor.Handle, variable, &value, Words.In<T>()), variable);
            return value;
        }

        /// <summary>Sends a message. Its handler runs before this returns.</summary>
        public void Post<T>(int message, T fields, Actor actor = default) where T : unmanaged =>
            Check(Native.bk_post(fight, actor.Handle, message, &fields, Words.In<T>()), message);

        /// <summary>
        /// Ends one call of the extern act whose event is <paramref name="act"/>. If the call is over this
        /// does nothing, so a report that comes late or twice is harmless.
        /// </summary>
        public void EndCall<T>(int act, uint call, T result) where T : unmanaged =>
            Check(Native.bk_end_call(fight, 0, act + 2, call, &result, Words.In<T>()), act);

        public Actor Spawn(int kind)
        {
            uint handle = 0;
            if (Status == Status.Running) Check(Native.bk_spawn(fight, kind, out handle), kind);
            return new Actor(handle);
        }

        /// <summary>Removes an actor, running its defers.</summary>
        public void Despawn(Actor actor) => Check(Native.bk_despawn(fight, actor.Handle), 0);

        /// <summary>Stops an actor's clock for some frames: hit stop.</summary>
        public void Pause(Actor actor, int frames) => Check(Native.bk_pause(fight, actor.Handle, frames), 0);

        /// <summary>The actor after another in running order; none asks for the first, and follows the last. Kind 0 is any.</summary>
        public Actor NextActor(int kind = 0, Actor after = default) =>
            new Actor(Native.bk_next_actor(fight, kind, after.Handle));

        /// <summary>The id of an actor's kind, or 0 once it is gone.</summary>
        public int KindOf(Actor actor) => Native.bk_actor_kind(fight, actor.Handle);

        /// <summary>An actor's number, which outlasts a reload; 0 once it is gone.</summary>
        public int NumberOf(Actor actor) => Native.bk_actor_number(fight, actor.Handle);

        /// <summary>The living actor with a number, or none.</summary>
        public Actor ActorNumbered(int number) => new Actor(Native.bk_bout_actor(bout, number));

        /// <summary>The string that a text value stands for. This allocates.</summary>
        public string Read(Text text) => Copy(Native.bk_text(fight, text.Word));

        /// <summary>Takes the next event, oldest first. A step drops what was left unread of the step before.</summary>
        public bool NextEvent(out FightEvent next)
        {
            Native.Event found;
            bool has = Native.bk_next_event(fight, &found) != 0;
            next = has
                ? new FightEvent(found.Id, found.Actor, Native.bk_event_call(fight, &found), new ReadOnlySpan<int>(found.Values, found.Count))
                : default;
            return has;
        }

        /// <summary>
        /// The calls of extern acts that wait for the game. After a reload or a restore, these are the
        /// animations that it should be playing.
        /// </summary>
        public IReadOnlyList<OpenCall> ListCalls()
        {
            var found = new Native.Call[Native.bk_bout_list_calls(bout, null, 0)];
            fixed (Native.Call* first = found)
                _ = Native.bk_bout_list_calls(bout, first, found.Length);
            OpenCall[] calls = Array.ConvertAll(found, call => new OpenCall(call, Script.Names[call.Act - 1].Words));
            GC.KeepAlive(this);
            return calls;
        }

        /// <summary>Sets what answers the script's extern fns. It may read the fight, but not change it.</summary>
        public void SetAnswerer(Answerer? answer)
        {
            answerer = answer;
            if (!self.IsAllocated) self = GCHandle.Alloc(this, GCHandleType.Weak);
            Native.bk_bout_set_answerer(bout, answer == null ? null : AnswerForLibrary, GCHandle.ToIntPtr(self));
        }

        /// <summary>The bytes that a snapshot takes now.</summary>
        public int SnapshotSize => checked((int)Native.bk_bout_snapshot(bout, null, 0));

        /// <summary>Copies the whole state into a buffer that starts on a multiple of 4. Returns the bytes used.</summary>
        public int Snapshot(Span<byte> buffer)
        {
            nint size;
            fixed (byte* bytes = buffer)
                size = Native.bk_bout_snapshot(bout, bytes, buffer.Length);
            if (size > buffer.Length) throw new BosskitException($"the snapshot takes {size} bytes, and has {buffer.Length}");
            return size > 0 ? (int)size : throw new BosskitException("the buffer is misaligned, or the fight is in a step");
        }

        /// <summary>
        /// Goes to a snapshot of the same script. One from this fight's past takes the recording back
        /// with it; any other ends the recording.
        /// </summary>
        public Status Restore(ReadOnlySpan<byte> snapshot)
        {
            fixed (byte* bytes = &MemoryMarshal.GetReference(snapshot))
                return Check(Native.bk_bout_restore(bout, bytes, snapshot.Length), 0);
        }

        /// <summary>The fight so far, as a replay for <c>bosskit play</c> and <c>check --replay</c>.</summary>
        public string GetReplay() =>
            Native.bk_bout_replay(bout) is IntPtr text && text != IntPtr.Zero ? Copy(text) : throw Problem();

        /// <summary>Plays the recording on an edited script, up to the present frame. Ids and actors' handles may change.</summary>
        public void Reload(Script script)
        {
            if (Native.bk_bout_reload(bout, script.Handle) == 0) throw Problem();
            Script = script;
        }

        public void Dispose()
        {
            fight.Dispose();
            bout.Dispose();
            if (self.IsAllocated) self.Free();
            GC.SuppressFinalize(this);
        }

        // The text is the bout's, which must not be finalized before it is read.
        private string Copy(IntPtr text)
        {
            string copy = Native.Text(text);
            GC.KeepAlive(this);
            return copy;
        }

        private BosskitException Problem() =>
            new BosskitException(bout.IsInvalid ? "out of memory" : Copy(Native.bk_bout_problem(bout)));

        private Status Check(Status status, int subject)
        {
            ExceptionDispatchInfo? failure = answerFailure;
            answerFailure = null;
            failure?.Throw();
            if (status <= Status.Faulted) return status;
            string about = subject > 0 && subject <= Script.Names.Count ? $"`{Script.Names[subject - 1].FullName}`: " : "";
            throw new BosskitException(about + Native.Text(Native.bk_status_text(status)));
        }

        // An exception must not pass through C. The extern fn's body answers, and the call then throws.
        [MonoPInvokeCallback(typeof(Native.Answerer))]
        private static byte Answer(IntPtr context, uint id, uint actor, int* arguments, int* result)
        {
            var asked = (Fight)GCHandle.FromIntPtr(context).Target;
            try
            {
                NameInfo name = asked.Script.Names[(int)id - 1];
                var given = new ReadOnlySpan<int>(arguments, name.ArgumentWords);
                bool answered = asked.answerer?.Invoke((int)id, new Actor(actor), given, new Span<int>(result, name.Words)) ?? false;
                return answered ? (byte)1 : (byte)0;
            }
            catch (Exception failure)
            {
                asked.answerFailure ??= ExceptionDispatchInfo.Capture(failure);
                return 0;
            }
        }
    }
}
