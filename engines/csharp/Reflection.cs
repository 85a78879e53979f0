using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;

namespace Bosskit
{
    public enum NameKind
    {
        Other, Variable, Message, Event, ActorKind, BulletKind, Act, Track, ExternFn, DrawCommand,
        Stream, Ending, Bot, Print, BulletVariable,
    }

    /// <summary>An extern act is three names in a row, with the last three of these roles.</summary>
    public enum NameRole { Plain, BeginsCall, CancelsCall, EndsCall }

    [Flags]
    public enum NameTraits { None = 0, Input = 1, Param = 2, Saved = 4, Cosmetic = 8 }

    [SuppressMessage("Naming", "CA1720", Justification = "These are the names of the script's types.")]
    public enum ValueKind { Other, Int, Num, Angle, Bool, Text, Actor, Vector, Struct, Array, Enum }

    /// <summary>Something that a script declares.</summary>
    public sealed class NameInfo
    {
        private NameInfo(int id, in Native.Name found, string owner, Dictionary<IntPtr, TypeInfo> types)
        {
            (Id, Kind, Role, Traits, Words) = (id, found.Kind, found.Role, found.Traits, found.Words);
            (Name, ArgumentWords) = (Native.Text(found.Text), found.ArgumentWords);
            FullName = owner.Length > 0 ? owner + "." + Name : Name;
            Type = found.Type == IntPtr.Zero ? null : TypeInfo.Of(found.Type, types);
            Arguments = found.Arguments == IntPtr.Zero ? null : TypeInfo.Of(found.Arguments, types);
        }

        public int Id { get; }
        public string Name { get; }
        /// <summary>With its actor's, such as "Ogre.hp".</summary>
        public string FullName { get; }
        public NameKind Kind { get; }
        public NameRole Role { get; }
        public NameTraits Traits { get; }
        /// <summary>The size of its value or its fields, in 32-bit words.</summary>
        public int Words { get; }
        /// <summary>A variable's type, an extern fn's result, or an event's or message's fields. An image has none.</summary>
        public TypeInfo? Type { get; }
        /// <summary>An extern fn's arguments.</summary>
        public TypeInfo? Arguments { get; }
        internal int ArgumentWords { get; }

        internal static List<NameInfo> ListAll(ScriptHandle script)
        {
            var names = new List<NameInfo>();
            var types = new Dictionary<IntPtr, TypeInfo>();
            while (Native.bk_script_describe(script, names.Count + 1, out var found) != 0)
            {
                bool isMember = Native.bk_script_describe(script, found.Owner, out var owner) != 0;
                names.Add(new NameInfo(names.Count + 1, found, isMember ? Native.Text(owner.Text) : "", types));
            }
            GC.KeepAlive(script);
            return names;
        }
    }

    /// <summary>A type of a script.</summary>
    public sealed class TypeInfo
    {
        private TypeInfo(IntPtr type, Dictionary<IntPtr, TypeInfo> known)
        {
            _ = Native.bk_describe_type(type, out var info);
            (Name, Kind, Words, Low, High) = (Native.Text(info.Name), info.Kind, info.Words, info.Low, info.High);
            var fields = new List<TypeField>();
            var cases = new List<TypeCase>();
            (Fields, Cases) = (fields, cases);
            Native.TypePart part;
            if (Kind == ValueKind.Array)
            {
                Length = info.Count;
                Element = Native.bk_describe_part(type, 0, out part) != 0 ? Of(part.Type, known) : null;
                return;
            }
            while (Native.bk_describe_part(type, fields.Count, out part) != 0)
                fields.Add(new TypeField(part, known));
            for (IntPtr name; (name = Native.bk_case_name(type, cases.Count)) != IntPtr.Zero;)
            {
                var own = new List<TypeField>();
                while (Native.bk_describe_case_part(type, cases.Count, own.Count, out part) != 0)
                    own.Add(new TypeField(part, known));
                cases.Add(new TypeCase(Native.Text(name), own));
            }
        }

        /// <summary>As a script would write it.</summary>
        public string Name { get; }
        public ValueKind Kind { get; }
        public int Words { get; }
        /// <summary>The range of a whole number, with <see cref="High"/>.</summary>
        public int Low { get; }
        public int High { get; }
        /// <summary>Of a vector or struct.</summary>
        public IReadOnlyList<TypeField> Fields { get; }
        public IReadOnlyList<TypeCase> Cases { get; }
        /// <summary>Of an array, with <see cref="Length"/>.</summary>
        public TypeInfo? Element { get; }
        public int Length { get; }

        internal static TypeInfo Of(IntPtr type, Dictionary<IntPtr, TypeInfo> known) =>
            known.TryGetValue(type, out TypeInfo info) ? info : known[type] = new TypeInfo(type, known);
    }

    public sealed class TypeField
    {
        internal TypeField(in Native.TypePart part, Dictionary<IntPtr, TypeInfo> known) =>
            (Name, Type, Offset) = (Native.Text(part.Name), TypeInfo.Of(part.Type, known), part.Offset);

        public string Name { get; }
        public TypeInfo Type { get; }
        /// <summary>In words, from the start of the whole value.</summary>
        public int Offset { get; }
    }

    public sealed class TypeCase
    {
        internal TypeCase(string name, IReadOnlyList<TypeField> fields) => (Name, Fields) = (name, fields);

        public string Name { get; }
        public IReadOnlyList<TypeField> Fields { get; }
    }
}
