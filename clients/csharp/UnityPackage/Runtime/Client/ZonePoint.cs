#nullable enable
using System;

namespace Zonekeeper
{
    /// <summary>A point in world axes. It may lack an axis, which then reads as 0.</summary>
    public readonly struct ZonePoint : IEquatable<ZonePoint>
    {
        /// <summary>The largest coordinate or distance that the server takes.</summary>
        internal const double MaxCoordinate = 1e15;

        /// <summary>Its only field, so that the engine can read and write a span of points where they lie.</summary>
        private readonly zk_point raw;

        internal ZonePoint(in zk_point raw) => this.raw = raw;

        internal ZonePoint(double? x, double? y, double? z)
            : this(x ?? 0, y ?? 0, z ?? 0, (x.HasValue ? Native.ZK_X : 0) | (y.HasValue ? Native.ZK_Y : 0) | (z.HasValue ? Native.ZK_Z : 0)) { }

        private ZonePoint(double x, double y, double z, uint axes) => (raw.x, raw.y, raw.z, raw.axes) = (x, y, z, axes);

        /// <summary>A point of the xy plane.</summary>
        public ZonePoint(double x, double y) : this(x, y, 0, Native.ZK_X | Native.ZK_Y) { }

        /// <summary>A point with all three axes, which suits a zone of any plane.</summary>
        public ZonePoint(double x, double y, double z) : this(x, y, z, Native.ZK_X | Native.ZK_Y | Native.ZK_Z) { }

        /// <summary>The x coordinate.</summary>
        public double X => raw.x;

        /// <summary>The y coordinate.</summary>
        public double Y => raw.y;

        /// <summary>The z coordinate.</summary>
        public double Z => raw.z;

        /// <summary>Whether <see cref="X"/> is known.</summary>
        public bool HasX => (raw.axes & Native.ZK_X) != 0;

        /// <summary>Whether <see cref="Y"/> is known.</summary>
        public bool HasY => (raw.axes & Native.ZK_Y) != 0;

        /// <summary>Whether <see cref="Z"/> is known.</summary>
        public bool HasZ => (raw.axes & Native.ZK_Z) != 0;

        internal (double? X, double? Y, double? Z) Axes => (HasX ? X : null, HasY ? Y : null, HasZ ? Z : null);

        /// <summary>A point of the xz plane, with no height.</summary>
        public static ZonePoint XZ(double x, double z) => new(x, null, z);

        /// <summary>A point of the yz plane, with no height.</summary>
        public static ZonePoint YZ(double y, double z) => new(null, y, z);

        /// <summary>Whether both have the same axes and coordinates.</summary>
        public static bool operator ==(ZonePoint left, ZonePoint right) => left.Equals(right);

        /// <summary>Whether they differ in an axis or a coordinate.</summary>
        public static bool operator !=(ZonePoint left, ZonePoint right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(ZonePoint other) => Axes.Equals(other.Axes);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is ZonePoint other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => Axes.GetHashCode();

        /// <summary>Such as <c>(1.5, _, 2)</c>, in every culture.</summary>
        public override string ToString()
        {
            static object Part(double? axis) => axis.HasValue ? axis.Value : "_";
            return FormattableString.Invariant($"({Part(Axes.X)}, {Part(Axes.Y)}, {Part(Axes.Z)})");
        }

        /// <summary>This point, with the axes that it lacks taken from another.</summary>
        internal ZonePoint Over(ZonePoint other) => new(Axes.X ?? other.Axes.X, Axes.Y ?? other.Axes.Y, Axes.Z ?? other.Axes.Z);
    }
}
