#nullable enable
using System;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Where the components' zones are.</summary>
    public enum ZoneSource
    {
        /// <summary>On a server, which answers every question.</summary>
        Server,

        /// <summary>In this process alone. No server is needed.</summary>
        Local,

        /// <summary>On a server, with a copy in this process that answers even while the server is away.</summary>
        Mirror,
    }

    /// <summary>The client that the components share.</summary>
    public static class ZonekeeperConnection
    {
        private static ZonekeeperClient? chosen;
        private static ZonekeeperClient? byDefault;
        private static LocalZones? local;

        /// <summary>
        /// By default, a client of the server that <c>ZONEKEEPER_URL</c> and <c>ZONEKEEPER_KEY</c> name, or else of one on
        /// this machine; so no key is saved in a scene. Set it before any component is enabled to use another.
        /// </summary>
        public static ZonekeeperClient Client
        {
            get => chosen ?? Server;
            set => chosen = value;
        }

        /// <summary>
        /// The zones in this process, for the questions of a frame; null unless <see cref="Use"/> has made them. They are disposed of
        /// when another source is chosen.
        /// </summary>
        public static LocalZones? Local => local;

        /// <summary>Where <see cref="Use"/> last said that the zones are.</summary>
        public static ZoneSource Source { get; private set; }

        private static ZonekeeperClient Server => byDefault ??= new ZonekeeperClient(
            Environment.GetEnvironmentVariable("ZONEKEEPER_URL") ?? "http://127.0.0.1:8080",
            new ZonekeeperOptions { Key = Environment.GetEnvironmentVariable("ZONEKEEPER_KEY") });

        /// <summary>
        /// Chooses where the zones of a world are. Choosing the same again, as a reloaded scene does, keeps those that there are.
        /// A mirror loads in the background, and until then its <see cref="Client"/> asks the server.
        /// </summary>
        /// <param name="source">Where the zones are.</param>
        /// <param name="world">The world of the components that name none.</param>
        /// <param name="export">For <see cref="ZoneSource.Local"/>, an export to start with.</param>
        public static void Use(ZoneSource source, string world = "default", byte[]? export = null)
        {
            if (source == Source && chosen?.World == world && (local == null || chosen == local.Client)) return;
            var zones = source switch
            {
                ZoneSource.Local => export == null ? new LocalZones(world) : LocalZones.FromExport(export, world),
                ZoneSource.Mirror => Server.NewMirror(world),
                _ => null,
            };
            if (source == ZoneSource.Mirror) zones!.Follow();
            local?.Dispose();
            (Source, local, chosen) = (source, zones, zones?.Client ?? Server.InWorld(world));
        }

        internal static ZonekeeperClient In(string world) => string.IsNullOrWhiteSpace(world) ? Client : Client.InWorld(world);

        /// <summary>With domain reload off, the editor keeps static fields from one Play to the next.</summary>
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void ForgetLastPlay()
        {
            ZoneClaims.ForgetAll();
            ZoneSensor.ForgetAll();
            local?.Dispose();
            byDefault?.Dispose();
            (Source, local, chosen, byDefault) = (ZoneSource.Server, null, null, null);
        }
    }
}
