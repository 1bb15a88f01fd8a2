#nullable enable
using System;
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>Walks from one random place in a zone to the next. It asks for each way while it rests.</summary>
    public sealed class Wanderer : FrameHelper
    {
        private readonly Queue<ZonePoint> way = new();
        private readonly ZonekeeperClient client;
        private readonly string zone;
        private readonly WanderOptions options;
        private readonly string? seed;
        private int trips;
        private double restLeft;

        /// <summary>
        /// A wanderer that starts outside the zone walks straight into it, unless the options set a snap.
        /// A seed gives the same walk each time.
        /// </summary>
        public Wanderer(ZonekeeperClient client, string zone, ZonePoint start, WanderOptions? options = null)
        {
            (this.client, this.zone, Position) = (client, zone, start);
            this.options = AreaOptions.With(options, options?.Precision);
            this.options.Snap ??= ZonePoint.MaxCoordinate;
            seed = options?.Seed;
        }

        /// <summary>Where it is. An axis that the zone says nothing about stays as it was at the start.</summary>
        public ZonePoint Position { get; private set; }

        /// <summary>World units a second.</summary>
        public double Speed { get; set; } = 1;

        /// <summary>How long it stands at each target, in seconds.</summary>
        public double RestSeconds { get; set; } = 1;

        /// <summary>Whether it is on its way, and not resting or waiting for the server.</summary>
        public bool IsWalking => way.Count > 0 && restLeft <= 0;

        /// <summary>Call it each frame, with the time since the last. Returns the new position.</summary>
        public ZonePoint Advance(double seconds)
        {
            if (Poll() && way.Count == 0) AskForWay();
            restLeft -= seconds;
            for (var reach = Speed * seconds; IsWalking && reach > 0;)
            {
                var (from, to) = (Position.Over(way.Peek()), way.Peek().Over(Position));
                var (dx, dy, dz) = (to.X - from.X, to.Y - from.Y, to.Z - from.Z);
                var distance = Math.Sqrt((dx * dx) + (dy * dy) + (dz * dz));
                if (distance > reach)
                {
                    var share = reach / distance;
                    Position = new ZonePoint(from.Axes.X + (dx * share), from.Axes.Y + (dy * share), from.Axes.Z + (dz * share));
                    break;
                }
                reach -= distance;
                Position = to;
                way.Dequeue();
                if (way.Count == 0) restLeft = RestSeconds;
            }
            return Position;
        }

        private void AskForWay()
        {
            if (seed != null) options.Seed = FormattableString.Invariant($"{seed}/{trips}");
            Start(cancellation => client.WanderAsync(zone, Position, options, cancellation), path =>
            {
                trips++;
                foreach (var point in path.Points) way.Enqueue(point);
            });
        }
    }
}
