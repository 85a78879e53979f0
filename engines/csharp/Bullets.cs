using System;

namespace Bosskit
{
    /// <summary>A capsule starts at a bullet's position, and is a circle if it has no length. A box or an ellipse lies about it.</summary>
    public enum BulletShape { Capsule, Box, Ellipse, Trail, Curve }

    /// <summary>One word of each bullet, as in bosskit.h. A colour is 0xRRGGBBAA.</summary>
    public enum BulletField
    {
        X, Y, Angle, Speed, VelocityX, VelocityY, Radius, Length, Age, Warn, Life, Harmful, Color, Id,
        PreviousX, PreviousY,
    }

    /// <summary>A bullet, until the fight next changes.</summary>
    public readonly struct BulletRef
    {
        /// <summary>Its kind, for <see cref="Fight.GetBullets"/>.</summary>
        public int Index { get; }
        public int Row { get; }
    }

    /// <summary>
    /// One kind's bullets. The spans are the fight's own memory: they hold until it next changes, and
    /// must not be read once it is reloaded or disposed.
    /// </summary>
    public readonly unsafe ref struct Bullets
    {
        private readonly FightHandle fight;
        private readonly int index;
        private readonly Native.Bullets columns;
        private readonly Native.BulletKind kind;

        internal Bullets(FightHandle fight, int index)
        {
            Native.Bullets found;
            Native.BulletKind about;
            if (Native.bk_describe_bullets(fight, index, &about) == 0) throw new ArgumentOutOfRangeException(nameof(index));
            Native.bk_get_bullets_into(fight, index, &found);
            (this.fight, this.index, columns, kind) = (fight, index, found, about);
        }

        /// <summary>The id of the kind.</summary>
        public int Kind => kind.Id;
        public int Count => columns.Count;
        public int Capacity => kind.Capacity;
        /// <summary>Shots lost so far to a full pool.</summary>
        public int Dropped => kind.Dropped;
        public BulletShape Shape => kind.Shape;
        /// <summary>The most that <see cref="ReadPoints"/> can give for one bullet.</summary>
        public int MostPoints => kind.MostPoints;
        /// <summary>The kind's own radius. Bullets that each have theirs have a column of it.</summary>
        public Num Radius => Num.FromBits(columns.Radius);
        public Num Length => Num.FromBits(columns.Length);

        public ReadOnlySpan<Num> X => new ReadOnlySpan<Num>(columns.X, Count);
        public ReadOnlySpan<Num> Y => new ReadOnlySpan<Num>(columns.Y, Count);
        public ReadOnlySpan<Angle> Angle => new ReadOnlySpan<Angle>(columns.Angle, Count);
        public ReadOnlySpan<Num> Speed => new ReadOnlySpan<Num>(columns.Speed, Count);

        /// <summary>Where one bullet is.</summary>
        public Vec2 PositionAt(int row) => (uint)row < (uint)Count
            ? new Vec2(Num.FromBits(columns.X[row]), Num.FromBits(columns.Y[row]))
            : throw new ArgumentOutOfRangeException(nameof(row));

        /// <summary>A field of every bullet; empty if the kind keeps no such column. <see cref="Read"/> gives it even so.</summary>
        public ReadOnlySpan<int> Column(BulletField field)
        {
            int* words = Native.bk_bullet_column(fight, index, field);
            return new ReadOnlySpan<int>(words, words == null ? 0 : Count);
        }

        /// <summary>Copies a field of the bullets from the row <paramref name="first"/> on. Returns how many.</summary>
        public int Read(BulletField field, Span<int> values, int first = 0)
        {
            fixed (int* words = values)
                return Native.bk_read_bullets(fight, index, field, first, values.Length, words);
        }

        /// <summary>Copies the line along a bullet's middle, head first. Returns how many points it has.</summary>
        public int ReadPoints(int row, Span<Vec2> points)
        {
            fixed (Vec2* first = points)
                return Native.bk_bullet_points(fight, index, row, first, points.Length);
        }

        /// <summary>The field of one of the kind's variables. This allocates, so keep the answer.</summary>
        public BulletField FindField(string name) =>
            Native.bk_find_bullet_field(fight, index, Native.Utf8(name)) is BulletField field and >= 0
                ? field
                : throw new BosskitException($"this kind of bullet has no variable `{name}`");
    }

    // In each of these, a kind includes those that extend it, and 0 is every kind.
    public sealed unsafe partial class Fight
    {
        /// <summary>How many kinds of bullet the script has.</summary>
        public int BulletKinds => Native.bk_bullet_kinds(fight);

        /// <summary>The bullets of the kind at an index, counted from 0.</summary>
        public Bullets GetBullets(int index) => new Bullets(fight, index);

        /// <summary>How many harmful bullets touch a circle.</summary>
        public int Hits(Vec2 at, Num radius, int kind = 0) =>
            Native.bk_hits(fight, kind, at.X.Bits, at.Y.Bits, radius.Bits);

        /// <summary>Lists as many of those as fit, and returns how many there are.</summary>
        public int ListHits(Vec2 at, Num radius, Span<BulletRef> hits, int kind = 0)
        {
            fixed (BulletRef* first = hits)
                return Native.bk_list_hits(fight, kind, at.X.Bits, at.Y.Bits, radius.Bits, first, hits.Length);
        }

        /// <summary>Removes the bullets that touch a circle, as a bomb does. Returns how many.</summary>
        public int CancelBullets(Vec2 at, Num radius, int kind = 0)
        {
            Check(Native.bk_cancel_bullets(fight, kind, at.X.Bits, at.Y.Bits, radius.Bits, out int count), kind);
            return count;
        }
    }
}
