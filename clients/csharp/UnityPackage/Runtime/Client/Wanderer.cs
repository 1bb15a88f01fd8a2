#nullable enable
using System;

namespace Zonekeeper
{
    /// <summary>Walks from one random place in a zone to the next. It asks for each way while it rests.</summary>
    public sealed class Wanderer : FrameHelper
    {
        private readonly Walker walker;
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
        public Wanderer(ZonekeeperClient client, string zone, ZonePoint start, WanderOptions? options = null) : base(client)
        {
            (this.client, this.zone, walker) = (client.ForFrames, zone, new Walker(start));
            this.options = AreaOptions.With(options, options?.Precision);
            this.options.Snap ??= ZonePoint.MaxCoordinate;
            seed = options?.Seed;
        }

        /// <inheritdoc cref="Walker.TookLink"/>
        public event Action<string, ZonePoint, ZonePoint>? TookLink
        {
            add => walker.TookLink += value;
            remove => walker.TookLink -= value;
        }

        /// <summary>Where it is. An axis that the zone says nothing about stays as it was at the start.</summary>
        public ZonePoint Position => walker.Position;

        /// <summary>World units a second.</summary>
        public double Speed { get; set; } = 1;

        /// <summary>How long it stands at each target, in seconds.</summary>
        public double RestSeconds { get; set; } = 1;

        /// <summary>Whether it is on its way, and not resting or waiting for the server.</summary>
        public bool IsWalking => walker.IsWalking && restLeft <= 0;

        /// <summary>Call it each frame, with the time since the last. Returns the new position.</summary>
        public ZonePoint Advance(double seconds)
        {
            if (Poll() && !walker.IsWalking) AskForWay();
            restLeft -= seconds;
            if (!IsWalking) return Position;
            walker.Advance(Speed * seconds);
            if (!walker.IsWalking) restLeft = RestSeconds;
            return Position;
        }

        private void AskForWay()
        {
            if (seed != null) options.Seed = FormattableString.Invariant($"{seed}/{trips}");
            Start(cancellation => client.WanderAsync(zone, Position, options, cancellation), path =>
            {
                trips++;
                walker.Follow(path);
            });
        }
    }
}
