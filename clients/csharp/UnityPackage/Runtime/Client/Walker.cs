#nullable enable
using System;
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>Moves along a path, a stretch in each frame. It asks nothing of a server.</summary>
    public sealed class Walker
    {
        private readonly Queue<ZonePoint> way = new();

        /// <summary>A walker that stands at <paramref name="start"/>.</summary>
        public Walker(ZonePoint start) => Position = start;

        /// <summary>Where it is. An axis that its path says nothing about stays as it was.</summary>
        public ZonePoint Position { get; private set; }

        /// <summary>Whether any of its path is left.</summary>
        public bool IsWalking => way.Count > 0;

        /// <summary>Heads for each of the points in turn, in place of any earlier path. With none, it stops.</summary>
        public void Follow(IEnumerable<ZonePoint> points)
        {
            way.Clear();
            foreach (var point in points) way.Enqueue(point);
        }

        /// <summary>Goes this far along its path, or to the end, and returns the new position.</summary>
        public ZonePoint Advance(double distance)
        {
            while (IsWalking && distance > 0)
            {
                var (from, to) = (Position.Over(way.Peek()), way.Peek().Over(Position));
                var (dx, dy, dz) = (to.X - from.X, to.Y - from.Y, to.Z - from.Z);
                var leg = Math.Sqrt((dx * dx) + (dy * dy) + (dz * dz));
                if (leg > distance)
                {
                    var share = distance / leg;
                    return Position = new ZonePoint(from.Axes.X + (dx * share), from.Axes.Y + (dy * share), from.Axes.Z + (dz * share));
                }
                distance -= leg;
                Position = to;
                way.Dequeue();
            }
            return Position;
        }
    }
}
