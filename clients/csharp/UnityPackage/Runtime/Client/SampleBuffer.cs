#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>
    /// Random points of a zone, fetched ahead, so that a frame never waits for one. Those that wait follow the zone's
    /// changes within a second, or for large batches a second for every 1,000 points.
    /// </summary>
    public sealed class SampleBuffer : FrameHelper
    {
        private readonly Queue<Batch> batches = new();
        private readonly ZonekeeperClient client;
        private readonly string zone;
        private readonly int batchSize;
        private readonly SampleOptions options;
        private readonly string seed;
        private int fetched;
        private int generation;

        /// <summary>
        /// Starts fetching at once, and again whenever half a batch is left. A seed gives the same series each time.
        /// <see cref="SampleOptions.MinDistance"/> holds within a batch only.
        /// </summary>
        public SampleBuffer(ZonekeeperClient client, string zone, int batchSize = 256, SampleOptions? options = null) : base(client)
        {
            if (batchSize < 1) throw new ArgumentOutOfRangeException(nameof(batchSize), "A batch needs at least one point.");
            (this.client, this.zone, this.batchSize) = (client.ForFrames, zone, batchSize);
            this.options = AreaOptions.With(options, options?.Precision);
            seed = options?.Seed ?? Guid.NewGuid().ToString();
            Refill();
        }

        /// <summary>Takes the next point, or returns false at once if none has arrived.</summary>
        public bool TryTake(out ZonePoint point)
        {
            Refill();
            for (; batches.Count > 0; batches.Dequeue().Drop())
            {
                if (batches.Peek().TryTake(out point)) return true;
            }
            point = default;
            return false;
        }

        /// <summary>Drops the points fetched so far, and those on their way, so that the next shows a change at once.</summary>
        public void Clear()
        {
            while (batches.TryDequeue(out var batch)) batch.Drop();
            generation++;
        }

        private void Refill()
        {
            if (!Poll() || batches.Sum(batch => batch.Left) > batchSize / 2) return;
            var askedIn = generation;
            // One seed for every batch would give the same points again and again.
            options.Seed = FormattableString.Invariant($"{seed}/{fetched}");
            Start(FetchAsync, batch =>
            {
                if (askedIn != generation)
                {
                    batch.Drop();
                    return;
                }
                fetched++;
                batches.Enqueue(batch);
                if (batch.Left == 0) Pause(TimeSpan.FromSeconds(1));
            });
        }

        private async Task<Batch> FetchAsync(CancellationToken lifetime)
        {
            var ask = client.PrepareSample(zone, batchSize, options);
            var batch = new Batch((await ask(lifetime).ConfigureAwait(false)).Points);
            var interval = TimeSpan.FromSeconds(Math.Max(1, batchSize / 1000));
            _ = Batch.KeepFreshAsync(new WeakReference<Batch>(batch), ask, interval, lifetime);
            return batch;
        }

        /// <summary>The points of one request, and how many of them have been taken.</summary>
        private sealed class Batch
        {
            private volatile IReadOnlyList<ZonePoint> points;
            private volatile bool isDropped;
            private int taken;

            public Batch(IReadOnlyList<ZonePoint> points) => this.points = points;

            public int Left => Math.Max(0, points.Count - taken);

            /// <summary>
            /// Repeats the batch's request, whose seed gives the same points until the zone changes. It does not wait for a
            /// poll, since a game may take a point once a minute. The weak reference ends it if the buffer is abandoned.
            /// </summary>
            public static async Task KeepFreshAsync(
                WeakReference<Batch> held, Func<CancellationToken, Task<Samples>> ask, TimeSpan interval, CancellationToken lifetime)
            {
                await Task.Delay(interval, lifetime).ConfigureAwait(false);
                while (IsWanted(held))
                {
                    try
                    {
                        Replace(held, (await ask(lifetime).ConfigureAwait(false)).Points);
                    }
                    catch (ZonekeeperException error)
                    {
                        // While the server is away, the points are the best there are. The next refill reports any other cause.
                        if (!error.IsTransient) Replace(held, Array.Empty<ZonePoint>());
                    }
                    await Task.Delay(interval, lifetime).ConfigureAwait(false);
                }
            }

            public bool TryTake(out ZonePoint point)
            {
                var current = points;
                var hasOne = taken < current.Count;
                point = hasOne ? current[taken++] : default;
                return hasOne;
            }

            public void Drop() => isDropped = true;

            private static bool IsWanted(WeakReference<Batch> held) => held.TryGetTarget(out var batch) && !batch.isDropped;

            private static void Replace(WeakReference<Batch> held, IReadOnlyList<ZonePoint> points)
            {
                if (held.TryGetTarget(out var batch)) batch.points = points;
            }
        }
    }
}
