#nullable enable
using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>
    /// The zones of one world in this process, with the server's own engine to answer for them: alone, or as a mirror that
    /// <see cref="ZonekeeperClient.MirrorAsync"/> makes. Any thread may use it. A call that fails throws
    /// <see cref="ZonekeeperException"/>, as the client's would.
    /// </summary>
    public sealed partial class LocalZones : IDisposable
    {
        private readonly NativeEngine engine;
        private readonly NativeWorld world;
        private readonly Follower? follower;
        private readonly bool ownsEngine = true;

        /// <summary>Its calls never leave the process, and so have ended when they return.</summary>
        private readonly ZonekeeperClient direct;

        /// <summary>No zones yet. <paramref name="onWarning"/> is as <see cref="ZonekeeperOptions.OnWarning"/>.</summary>
        public LocalZones(string world = "default", Action<string>? onWarning = null)
        {
            engine = new NativeEngine();
            Client = direct = new ZonekeeperClient(engine, world, onWarning);
            this.world = engine.World(world);
        }

        internal LocalZones(Transport server, string world, TimeSpan heartbeat, Action<string>? onWarning) : this(world, onWarning)
        {
            follower = new Follower(server, engine, world, heartbeat);
            follower.Changed += (put, deleted) => Changed?.Invoke(put, deleted);
            Client = new ZonekeeperClient(follower, world, onWarning);
        }

        private LocalZones(LocalZones owner, string world)
        {
            (engine, ownsEngine) = (owner.engine, false);
            Client = direct = owner.direct.InWorld(world);
            this.world = engine.World(world);
        }

        /// <summary>A mirror has applied a change: the ids that were put, and those deleted. It is raised on any thread.</summary>
        public event Action<IReadOnlyList<string>, IReadOnlyList<string>>? Changed;

        /// <summary>The world that calls are about.</summary>
        public string World => direct.World;

        /// <summary>
        /// Every call of the client, answered in this process. A mirror's sends writes, and calls about other worlds, to its
        /// server, and has a write by the time that its task ends.
        /// </summary>
        public ZonekeeperClient Client { get; }

        /// <summary>The revision that its answers reflect: for a mirror, that of the server's store.</summary>
        public long Revision => follower?.AppliedRevision ?? engine.Revision;

        /// <summary>The time since a mirror was last known to be up to date. A quiet server confirms that every five seconds.</summary>
        public TimeSpan Staleness => follower?.Staleness ?? TimeSpan.Zero;

        /// <summary>Whether it is a mirror whose last request worked.</summary>
        public bool IsConnected => follower?.IsConnected ?? false;

        /// <summary>Why a mirror's last request failed; null if it worked. It goes on answering, and trying.</summary>
        public Exception? LastError => follower?.LastError;

        /// <summary>Its <see cref="Client"/>, so that whatever takes a client, such as a frame helper, takes this too.</summary>
        public static implicit operator ZonekeeperClient(LocalZones zones) => zones.Client;

        /// <summary>Loads all the worlds of an export, or of another file of definitions, and gives <paramref name="world"/>.</summary>
        public static LocalZones FromExport(byte[] file, string world = "default")
        {
            var zones = new LocalZones(world);
            try
            {
                Wait(zones.direct.RestoreAsync(file));
                // A misspelt world would otherwise be found empty much later.
                Wait(zones.direct.GetWorldAsync());
                return zones;
            }
            catch
            {
                zones.Dispose();
                throw;
            }
        }

        /// <summary>Another world of the same engine, which lasts as long as this.</summary>
        public LocalZones InWorld(string world) => follower == null
            ? new LocalZones(this, world)
            : throw new InvalidOperationException("A mirror holds one world; ask the client for a mirror of the other.");

        /// <summary>Ends once a mirror has all that its server has now.</summary>
        public Task RefreshAsync(CancellationToken cancellation = default) => follower?.RefreshAsync(cancellation) ?? Task.CompletedTask;

        /// <summary>Creates or replaces a zone. A mirror refuses this and the other writes; use its <see cref="Client"/>.</summary>
        public ZoneSummary PutZone(string zone, ZoneDefinition definition, long? ifRevision = null) =>
            Wait(direct.PutZoneAsync(zone, definition, ifRevision));

        /// <summary>Changes those parts of a zone that are set in <paramref name="changes"/>.</summary>
        public ZoneSummary PatchZone(string zone, ZoneDefinition changes, long? ifRevision = null) =>
            Wait(direct.PatchZoneAsync(zone, changes, ifRevision));

        /// <summary>Changes many zones in one revision, or none of them, and counts those that now differ.</summary>
        public long PatchZones(IEnumerable<ZoneDefinition> changes) => Wait(direct.PatchZonesAsync(changes));

        /// <summary>Creates all of the zones, or none.</summary>
        public ZoneSummary[] CreateZones(IEnumerable<ZoneDefinition> definitions) => Wait(direct.CreateZonesAsync(definitions));

        /// <summary>Deletes a zone; one that is already gone is no error.</summary>
        public void DeleteZone(string zone, long? ifRevision = null) => direct.DeleteZoneAsync(zone, ifRevision).GetAwaiter().GetResult();

        /// <summary>Stores all the zones of a level file, or none.</summary>
        public ImportResult Import(byte[] file, ImportOptions? options = null) => Wait(direct.ImportAsync(file, options));

        /// <summary>The world's zones, or those with a tag, as a file that imports to the same zones.</summary>
        public byte[] Export(string? tag = null) => Wait(direct.ExportAsync(tag));

        /// <summary>A zone's summary, with its definition.</summary>
        public ZoneSummary GetZone(string zone) => Wait(direct.GetZoneAsync(zone));

        /// <summary>All the world's zones, or those with a tag, by id.</summary>
        public IReadOnlyList<ZoneSummary> ListZones(string? tag = null) => Wait(direct.ListZonesAsync(tag));

        /// <summary>Stops following, and frees the zones, unless this came from <see cref="InWorld"/>.</summary>
        public void Dispose()
        {
            follower?.Dispose();
            if (ownsEngine) engine.Dispose();
        }

        internal void Follow() => _ = Task.Run(follower!.FollowAsync);

        private static T Wait<T>(Task<T> ended) => ended.GetAwaiter().GetResult();
    }
}
