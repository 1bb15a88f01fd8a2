#nullable enable
using System;
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>Random points of a zone, fetched ahead, so that a frame never waits for one.</summary>
    public sealed class SampleBuffer : FrameHelper
    {
        private readonly Queue<ZonePoint> points = new();
        private readonly ZonekeeperClient client;
        private readonly string zone;
        private readonly int batchSize;
        private readonly SampleOptions options;
        private readonly string? seed;
        private int batches;
        private int generation;

        /// <summary>
        /// Starts fetching at once, and again whenever half a batch is left. A seed gives the same series each time.
        /// <see cref="SampleOptions.MinDistance"/> holds within a batch only.
        /// </summary>
        public SampleBuffer(ZonekeeperClient client, string zone, int batchSize = 256, SampleOptions? options = null)
        {
            if (batchSize < 1) throw new ArgumentOutOfRangeException(nameof(batchSize), "A batch needs at least one point.");
            (this.client, this.zone, this.batchSize) = (client, zone, batchSize);
            this.options = AreaOptions.With(options, options?.Precision);
            seed = options?.Seed;
            Refill();
        }

        /// <summary>Takes the next point, or returns false at once if none has arrived.</summary>
        public bool TryTake(out ZonePoint point)
        {
            Refill();
            return points.TryDequeue(out point);
        }

        /// <summary>Drops the points fetched so far, and those on their way. Call it when the zone has changed.</summary>
        public void Clear()
        {
            points.Clear();
            generation++;
        }

        private void Refill()
        {
            if (!Poll() || points.Count > batchSize / 2) return;
            var askedIn = generation;
            // One seed for every batch would give the same points again and again.
            if (seed != null) options.Seed = FormattableString.Invariant($"{seed}/{batches}");
            Start(cancellation => client.SampleAsync(zone, batchSize, options, cancellation), samples =>
            {
                if (askedIn != generation) return;
                batches++;
                foreach (var point in samples.Points) points.Enqueue(point);
                if (samples.Points.Count == 0) Pause(TimeSpan.FromSeconds(1));
            });
        }
    }
}
