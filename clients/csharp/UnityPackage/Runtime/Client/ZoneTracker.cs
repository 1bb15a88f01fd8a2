#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>Turns movers' positions into enter and leave events, in any number of worlds.</summary>
    /// <typeparam name="TMover">Whatever the game knows a mover by: an id, or the object itself.</typeparam>
    public sealed class ZoneTracker<TMover> : FrameHelper where TMover : notnull
    {
        /// <summary>More movers than this in one world cost less packed, in a request of their own, than in a shared one.</summary>
        private const int MostShared = 256;

        private readonly Dictionary<TMover, Track> tracks = new();
        private readonly Queue<(TMover Mover, string Zone, bool IsEntry)> events = new();
        private readonly ZonekeeperClient client;
        private readonly TransitionOptions? options;

        /// <summary>A tracker whose movers start in the client's world.</summary>
        public ZoneTracker(ZonekeeperClient client, TransitionOptions? options = null) : base(client) =>
            (this.client, this.options) = (client, options);

        /// <summary>A mover entered a zone. One that passes right through enters, then leaves.</summary>
        public event Action<TMover, string>? Entered;

        /// <summary>A mover left a zone, was removed, or had the zone taken from under it.</summary>
        public event Action<TMover, string>? Left;

        /// <summary>The least time between requests. A mover is taken to go straight from one to the next.</summary>
        public TimeSpan Interval { get; set; } = TimeSpan.FromMilliseconds(100);

        /// <summary>Notes where a mover is now, and starts tracking it if it is new.</summary>
        public void Move(TMover mover, ZonePoint position)
        {
            RequirePosition(position);
            if (!tracks.TryGetValue(mover, out var track)) tracks[mover] = track = new Track(client);
            track.Position = position;
        }

        /// <summary>Like <see cref="Move"/>, but the mover crosses nothing on the way.</summary>
        public void Teleport(TMover mover, ZonePoint position)
        {
            Move(mover, position);
            tracks[mover].Teleports++;
        }

        /// <summary>
        /// Teleports a mover to another world, where its later moves are too. It leaves all the zones of the old world, and then
        /// enters those of the new one, even where they have the same ids.
        /// </summary>
        public void Teleport(TMover mover, ZonePoint position, string world)
        {
            RequirePosition(position);
            if (!tracks.TryGetValue(mover, out var track) || track.Client.World != world)
            {
                var arrival = new Track(client.InWorld(world));
                Remove(mover);
                tracks[mover] = arrival;
            }
            Teleport(mover, position);
        }

        /// <summary>Stops tracking a mover. The next update has it leave its zones.</summary>
        public void Remove(TMover mover)
        {
            if (tracks.Remove(mover, out var track)) Enqueue(mover, track.Zones, isEntry: false);
        }

        /// <summary>A mover's zones at the last reply: by priority, then smallest first.</summary>
        public IReadOnlyList<string> ZonesOf(TMover mover) =>
            tracks.TryGetValue(mover, out var track) ? track.Zones : Array.Empty<string>();

        /// <summary>Call it each frame: it raises the events that have arrived, and sends the latest positions.</summary>
        public void Update()
        {
            if (Poll() && tracks.Count > 0) Send();
            while (events.TryDequeue(out var next)) (next.IsEntry ? Entered : Left)?.Invoke(next.Mover, next.Zone);
        }

        /// <summary>Refused here, since one bad point would fail the request of every mover.</summary>
        private static void RequirePosition(ZonePoint position)
        {
            static bool Fits(double coordinate) => Math.Abs(coordinate) <= ZonePoint.MaxCoordinate;
            if (!(Fits(position.X) && Fits(position.Y) && Fits(position.Z)) || position == default)
                throw new ArgumentException($"{position} is not a position.", nameof(position));
        }

        // Movers that stand still are sent too, because a zone may move or vanish. Nothing changes until a reply comes,
        // so a failed request loses no event: the next one starts from the same place.
        private void Send()
        {
            var worlds = tracks.GroupBy(pair => pair.Value.Client.World);
            Pause(Interval);
            Start(
                cancellation => Task.WhenAll(worlds.Select(movers => AskAsync(movers, cancellation))),
                replies => Array.ForEach(replies, apply => apply()));
        }

        /// <summary>Asks about the movers of one world, and returns what applies the reply.</summary>
        private async Task<Action> AskAsync(IEnumerable<KeyValuePair<TMover, Track>> movers, CancellationToken cancellation)
        {
            var sent = movers
                .Select(pair => (Mover: pair.Key, Track: pair.Value, pair.Value.Position, pair.Value.Teleports))
                .ToArray();
            var moves = sent.Select(each => new Move { From = each.Track.Start, To = each.Position, Zones = each.Track.Zones });
            var world = sent.Length <= MostShared ? sent[0].Track.Client.ForFrames : sent[0].Track.Client;
            var results = await world.TransitionsAsync(moves, options, cancellation).ConfigureAwait(false);
            return () =>
            {
                foreach (var ((mover, track, position, teleports), result) in sent.Zip(results, (each, result) => (each, result)))
                {
                    if (!tracks.TryGetValue(mover, out var current) || current != track) continue;
                    (track.Confirmed, track.ConfirmedTeleports, track.Zones) = (position, teleports, result.Zones);
                    Enqueue(mover, result.Left, isEntry: false);
                    foreach (var zone in result.Crossed)
                    {
                        events.Enqueue((mover, zone, true));
                        events.Enqueue((mover, zone, false));
                    }
                    Enqueue(mover, result.Entered, isEntry: true);
                }
            };
        }

        private void Enqueue(TMover mover, IReadOnlyList<string> zones, bool isEntry)
        {
            foreach (var zone in zones) events.Enqueue((mover, zone, isEntry));
        }

        private sealed class Track
        {
            public Track(ZonekeeperClient client) => Client = client;

            /// <summary>Of the world that the mover is in.</summary>
            public ZonekeeperClient Client { get; }

            public ZonePoint Position { get; set; }

            public int Teleports { get; set; }

            /// <summary>The position that <see cref="Zones"/> is about.</summary>
            public ZonePoint? Confirmed { get; set; }

            public int ConfirmedTeleports { get; set; }

            public IReadOnlyList<string> Zones { get; set; } = Array.Empty<string>();

            /// <summary>Where the next step starts, if the mover walked all of it.</summary>
            public ZonePoint? Start => Teleports == ConfirmedTeleports ? Confirmed : null;
        }
    }
}
