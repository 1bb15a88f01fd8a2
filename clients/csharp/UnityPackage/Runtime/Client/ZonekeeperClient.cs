#nullable enable
using System;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>
    /// Calls a zonekeeper server about one world. Make one and keep it: it is safe to use from any thread.
    /// A call that fails throws <see cref="ZonekeeperException"/>.
    /// </summary>
    public sealed partial class ZonekeeperClient : IDisposable
    {
        private readonly Transport transport;
        private readonly bool ownsTransport;
        private readonly Action<string>? onWarning;

        /// <summary>A client of the server at an address such as <c>http://127.0.0.1:8080</c>.</summary>
        public ZonekeeperClient(string address, ZonekeeperOptions? options = null)
        {
            options ??= new ZonekeeperOptions();
            transport = new Transport(new Uri(address, UriKind.RelativeOrAbsolute), options);
            ownsTransport = true;
            onWarning = options.OnWarning;
            World = Required(options.World, nameof(options.World));
        }

        private ZonekeeperClient(Transport transport, string world, Action<string>? onWarning) =>
            (this.transport, World, this.onWarning) = (transport, world, onWarning);

        /// <summary>The world that calls are about.</summary>
        public string World { get; }

        /// <summary>
        /// The revision of this client's last write. Its queries wait for it, so any replica shows them that write.
        /// </summary>
        public long Revision => transport.Revision;

        /// <summary>Has queries also wait for another client's <see cref="Revision"/>.</summary>
        public void RequireRevision(long revision) => transport.RaiseRevision(revision);

        /// <summary>A client of another world, which shares this one's connections and revision, and lasts as long.</summary>
        public ZonekeeperClient InWorld(string world) => new(transport, Required(world, nameof(world)), onWarning);

        /// <summary>Closes the connections, unless this client came from <see cref="InWorld"/>.</summary>
        public void Dispose()
        {
            if (ownsTransport) transport.Dispose();
        }

        private static string Required(string text, string name) =>
            string.IsNullOrWhiteSpace(text) ? throw new ArgumentException($"The {name} is empty.", name) : text;

        /// <summary>An id of dots alone would be read as a step up the path, and so reach another route.</summary>
        private static string ZonePath(string zone, string route = "") => string.IsNullOrEmpty(zone?.Trim('.'))
            ? throw new ArgumentException($"\"{zone}\" is not a zone's id.", nameof(zone))
            : "zones/" + Uri.EscapeDataString(zone) + route;

        private Call NewCall(HttpMethod method, string path, Fields? query = null) =>
            new(method, path, (query ?? new Fields()).With("world", World));

        private Task<T> GetAsync<T>(string path, Fields? query, Func<Json, T> read, CancellationToken cancellation) =>
            ReadAsync(NewCall(HttpMethod.Get, path, query), read, cancellation);

        private Task<T> PostAsync<T>(string path, Fields body, Func<Json, T> read, CancellationToken cancellation) =>
            ReadAsync(NewCall(HttpMethod.Post, path).WithJson(body.ToJson()), read, cancellation);

        private async Task<T> ReadAsync<T>(Call call, Func<Json, T> read, CancellationToken cancellation)
        {
            var reply = await transport.SendAsync(call, cancellation).ConfigureAwait(false);
            var (result, warnings) = reply.Read(json => (read(json), QueryWarnings(json)));
            foreach (var warning in warnings) onWarning?.Invoke(warning);
            return result;
        }

        /// <summary>A summary or an import has warnings too, which are part of its result.</summary>
        private static string[] QueryWarnings(Json json) =>
            json.Find("warnings") == null || (json.Find("revision") ?? json.Find("skipped")) != null
                ? Array.Empty<string>()
                : json.Texts("warnings");
    }
}
