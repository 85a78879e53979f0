// What the class from `bosskit build -o NAME.cs` is made of.
namespace Bosskit
{
    /// <summary>A name in one fight. It finds its id again after a reload, and stands for it in any call.</summary>
    public class Name
    {
        private readonly NameKind kind;
        private readonly string fullName;
        private Script? foundIn;
        private int id;

        /// <summary><paramref name="likelyId"/> is tried first, which tells apart private names that are spelt alike.</summary>
        public Name(Fight fight, NameKind kind, string fullName, int likelyId = 0) =>
            (Fight, this.kind, this.fullName, id) = (fight, kind, fullName, likelyId);

        protected Fight Fight { get; }

        public int Id
        {
            get
            {
                if (foundIn == Fight.Script) return id;
                var names = Fight.Script.Names;
                bool isRight = id > 0 && id <= names.Count && names[id - 1].Kind == kind && names[id - 1].FullName == fullName;
                if (!isRight) id = Fight.Find(kind, fullName);
                foundIn = Fight.Script;
                return id;
            }
        }

        public static implicit operator int(Name name) => name.Id;

        public override string ToString() => fullName;
    }

    /// <summary>A variable that the game may read.</summary>
    public class Variable<T> : Name where T : unmanaged
    {
        public Variable(Fight fight, string fullName, int likelyId = 0) : base(fight, NameKind.Variable, fullName, likelyId) { }

        public T Get(Actor actor = default) => Fight.Get<T>(Id, actor);
    }

    /// <summary>An input; or a param or saved variable, which is set before the start.</summary>
    public sealed class Input<T> : Variable<T> where T : unmanaged
    {
        public Input(Fight fight, string fullName, int likelyId = 0) : base(fight, fullName, likelyId) { }

        public void Set(T value, Actor actor = default) => Fight.Set(Id, value, actor);
    }

    public sealed class Message<T> : Name where T : unmanaged
    {
        public Message(Fight fight, string fullName, int likelyId = 0) : base(fight, NameKind.Message, fullName, likelyId) { }

        public void Post(T fields, Actor actor = default) => Fight.Post(Id, fields, actor);
    }

    /// <summary>A message with no fields.</summary>
    public sealed class Message : Name
    {
        public Message(Fight fight, string fullName, int likelyId = 0) : base(fight, NameKind.Message, fullName, likelyId) { }

        public void Post(Actor actor = default) => Fight.Post(Id, default(NoFields), actor);
    }

    public class EventName<T> : Name where T : unmanaged
    {
        public EventName(Fight fight, string fullName, int likelyId = 0) : base(fight, NameKind.Event, fullName, likelyId) { }

        /// <summary>Whether an event is this one.</summary>
        public bool Is(in FightEvent emitted) => emitted.Id == Id;

        /// <summary>Whether an event is this one, and if so its fields.</summary>
        public bool Is(in FightEvent emitted, out T fields)
        {
            fields = Is(emitted) ? emitted.Read<T>() : default;
            return Is(emitted);
        }
    }

    /// <summary>An extern act. As an event, it is the beginning of a call.</summary>
    public class ExternAct<TArguments, TResult> : EventName<TArguments>
        where TArguments : unmanaged
        where TResult : unmanaged
    {
        public ExternAct(Fight fight, string fullName, int likelyId = 0) : base(fight, fullName, likelyId) { }

        /// <summary>Whether an event says that the script has dropped a call.</summary>
        public bool IsCancelled(in FightEvent emitted) => emitted.Id == Id + 1;

        /// <summary>Ends a call. If it is over, this does nothing.</summary>
        public void End(uint call, TResult result) => Fight.EndCall(Id, call, result);
    }

    /// <summary>An extern act with no result.</summary>
    public sealed class ExternAct<TArguments> : ExternAct<TArguments, NoFields> where TArguments : unmanaged
    {
        public ExternAct(Fight fight, string fullName, int likelyId = 0) : base(fight, fullName, likelyId) { }

        /// <summary>Ends a call. If it is over, this does nothing.</summary>
        public void End(uint call) => End(call, default);
    }
}
