using System;
using System.Runtime.InteropServices;

namespace Bosskit
{
    /// <summary>An event. Its fields are in the fight's memory, until the next step, restore or reload.</summary>
    public readonly ref struct FightEvent
    {
        internal FightEvent(int id, uint actor, uint call, ReadOnlySpan<int> words)
        {
            (Id, Actor, Call) = (id, new Actor(actor), call);
            Words = words;
        }

        public int Id { get; }
        /// <summary>Who emitted it.</summary>
        public Actor Actor { get; }
        /// <summary>The identity of the call that it begins or cancels; else 0.</summary>
        public uint Call { get; }
        public ReadOnlySpan<int> Words { get; }

        /// <summary>Its fields, as a struct of the same size.</summary>
        public T Read<T>() where T : unmanaged
        {
            if (Bosskit.Words.In<T>() != Words.Length)
                throw new BosskitException($"the event has {Words.Length} words, which is not the size of {typeof(T).Name}");
            return Words.IsEmpty ? default : MemoryMarshal.GetReference(MemoryMarshal.Cast<int, T>(Words));
        }
    }

    /// <summary>A call of an extern act that waits for the game.</summary>
    public sealed class OpenCall
    {
        private readonly Native.Call call;
        private readonly int[] arguments;

        internal unsafe OpenCall(in Native.Call call, int words) =>
            (this.call, arguments) = (call, new ReadOnlySpan<int>(call.Arguments, words).ToArray());

        /// <summary>The event that began it.</summary>
        public FightEvent Event => new FightEvent(call.Act, call.Actor, call.Id, arguments);
    }
}
