#nullable enable
using System;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>The client that the components share.</summary>
    public static class ZonekeeperConnection
    {
        private static ZonekeeperClient? chosen;
        private static ZonekeeperClient? byDefault;

        /// <summary>
        /// By default, a client of the server that <c>ZONEKEEPER_URL</c> and <c>ZONEKEEPER_KEY</c> name, or else of one on
        /// this machine; so no key is saved in a scene. Set it before any component is enabled to use another.
        /// </summary>
        public static ZonekeeperClient Client
        {
            get => chosen ?? (byDefault ??= new ZonekeeperClient(
                Environment.GetEnvironmentVariable("ZONEKEEPER_URL") ?? "http://127.0.0.1:8080",
                new ZonekeeperOptions { Key = Environment.GetEnvironmentVariable("ZONEKEEPER_KEY") }));
            set => chosen = value;
        }

        internal static ZonekeeperClient In(string world) => string.IsNullOrWhiteSpace(world) ? Client : Client.InWorld(world);

        /// <summary>With domain reload off, the editor keeps static fields from one Play to the next.</summary>
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void ForgetLastPlay()
        {
            ZoneClaims.ForgetAll();
            byDefault?.Dispose();
            chosen = byDefault = null;
        }
    }
}
