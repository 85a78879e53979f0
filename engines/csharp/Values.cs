using System;
using System.Globalization;
using System.Numerics;

// Each of these has the layout of a script's value: one 32-bit word, or several.
namespace Bosskit
{
    /// <summary>A script's <c>num</c>: 16.16 fixed point, within 32768 of zero.</summary>
    public readonly struct Num
    {
        /// <summary>The number times 65536.</summary>
        public int Bits { get; }

        private Num(int bits) => Bits = bits;

        public static Num FromBits(int bits) => new Num(bits);

        /// <summary>The nearest num. It throws for NaN, and for what is out of range.</summary>
        public static implicit operator Num(double number) =>
            Native.bk_num_from_double(number, out int bits) != 0
                ? new Num(bits)
                : throw new ArgumentOutOfRangeException(nameof(number), number, "A num is within 32768 of zero.");

        public static implicit operator float(Num num) => num.Bits / 65536f;

        public double ToDouble() => Bits / 65536.0;

        public override string ToString() => ToDouble().ToString(CultureInfo.InvariantCulture);
    }

    /// <summary>A script's <c>angle</c>. Zero is along +x.</summary>
    public readonly struct Angle
    {
        /// <summary>The angle, with 2^32 to a turn.</summary>
        public int Bits { get; }

        private Angle(int bits) => Bits = bits;

        public static Angle FromBits(int bits) => new Angle(bits);

        public static Angle FromRadians(double radians) =>
            Native.bk_angle_from_radians(radians, out int bits) != 0
                ? new Angle(bits)
                : throw new ArgumentOutOfRangeException(nameof(radians), radians, "An angle is finite.");

        public static Angle FromDegrees(double degrees) => FromRadians(degrees * (Math.PI / 180));

        /// <summary>From -pi up to pi.</summary>
        public float Radians => (float)(Bits * (Math.PI / 2147483648.0));

        /// <summary>From -180 up to 180.</summary>
        public float Degrees => (float)(Bits * (180 / 2147483648.0));

        public override string ToString() => Degrees.ToString(CultureInfo.InvariantCulture) + "deg";
    }

    /// <summary>A script's <c>vec2</c>.</summary>
    public readonly struct Vec2
    {
        public Num X { get; }
        public Num Y { get; }

        public Vec2(Num x, Num y) => (X, Y) = (x, y);

        public static implicit operator Vec2(Vector2 vector) => new Vec2(vector.X, vector.Y);
        public static implicit operator Vector2(Vec2 vector) => new Vector2(vector.X, vector.Y);

        public override string ToString() => $"vec2({X}, {Y})";
    }

    /// <summary>A script's <c>vec3</c>.</summary>
    public readonly struct Vec3
    {
        public Num X { get; }
        public Num Y { get; }
        public Num Z { get; }

        public Vec3(Num x, Num y, Num z) => (X, Y, Z) = (x, y, z);

        public static implicit operator Vec3(Vector3 vector) => new Vec3(vector.X, vector.Y, vector.Z);
        public static implicit operator Vector3(Vec3 vector) => new Vector3(vector.X, vector.Y, vector.Z);

        public override string ToString() => $"vec3({X}, {Y}, {Z})";
    }

    /// <summary>A script's <c>bool</c>, which takes a whole word.</summary>
    public readonly struct Bool
    {
        private readonly int word;

        private Bool(bool value) => word = value ? 1 : 0;

        public static implicit operator Bool(bool value) => new Bool(value);
        public static implicit operator bool(Bool value) => value.word != 0;

        public override string ToString() => word != 0 ? "true" : "false";
    }

    /// <summary>A script's <c>text</c>. See <see cref="Fight.Read"/> and <see cref="Script.FindText"/>.</summary>
    public readonly struct Text
    {
        internal int Word { get; }

        internal Text(int word) => Word = word;
    }

    /// <summary>
    /// A handle to an actor, which lasts until the actor is gone or the fight is reloaded. The default
    /// is none; a call that needs an actor then takes the first that fits.
    /// </summary>
    public readonly struct Actor : IEquatable<Actor>
    {
        internal uint Handle { get; }

        internal Actor(uint handle) => Handle = handle;

        public bool IsNone => Handle == 0;

        public bool Equals(Actor other) => Handle == other.Handle;
        public override bool Equals(object? obj) => obj is Actor other && Equals(other);
        public override int GetHashCode() => (int)Handle;
        public static bool operator ==(Actor left, Actor right) => left.Equals(right);
        public static bool operator !=(Actor left, Actor right) => !left.Equals(right);
    }

    /// <summary>The fields of an event or message that has none.</summary>
    public readonly struct NoFields { }

    internal static class Words
    {
        /// <summary>How many words a value takes. Part of a word counts, so that it is refused.</summary>
        public static unsafe int In<T>() where T : unmanaged =>
            typeof(T) == typeof(NoFields) ? 0 : sizeof(T) % 4 == 0 ? sizeof(T) / 4 : -1;
    }
}
