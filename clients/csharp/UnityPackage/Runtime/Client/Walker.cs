#nullable enable
using System;
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>Moves along a path, a stretch in each frame. It asks nothing of a server.</summary>
    public sealed class Walker
    {
        private readonly Queue<(ZonePoint Point, string? ByLink)> way = new();

        /// <summary>A walker that stands at <paramref name="start"/>.</summary>
        public Walker(ZonePoint start) => Position = start;

        /// <summary>It has taken a link: its id, and its two ends. That takes no time, and ends the call of <see cref="Advance"/>.</summary>
        public event Action<string, ZonePoint, ZonePoint>? TookLink;

        /// <summary>Where it is. An axis that its path says nothing about stays as it was.</summary>
        public ZonePoint Position { get; private set; }

        /// <summary>Whether any of its path is left.</summary>
        public bool IsWalking => way.Count > 0;

        /// <summary>Heads for each of the points in turn, in place of any earlier path. With none, it stops.</summary>
        public void Follow(IEnumerable<ZonePoint> points)
        {
            way.Clear();
            foreach (var point in points) way.Enqueue((point, null));
        }

        /// <summary>As for its points, and takes its links.</summary>
        public void Follow(PathResult path)
        {
            way.Clear();
            for (int index = 0, taken = 0; index < path.Points.Count; index++)
            {
                var isExit = taken < path.Links.Count && path.Links[taken].At == index - 1;
                way.Enqueue((path.Points[index], isExit ? path.Links[taken++].Id : null));
            }
        }

        /// <summary>Goes this far along its path, or to the end, and returns the new position.</summary>
        public ZonePoint Advance(double distance)
        {
            while (IsWalking && distance > 0)
            {
                var (next, link) = way.Peek();
                var (from, to) = (Position.Over(next), next.Over(Position));
                if (link != null)
                {
                    Position = to;
                    way.Dequeue();
                    TookLink?.Invoke(link, from, to);
                    break;
                }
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
