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
        /// <summary>How long a mirror's request waits for a change, unless the timeout is too short for that.</summary>
        private static readonly TimeSpan Heartbeat = TimeSpan.FromSeconds(5);

        private readonly Transport transport;
        private TimeSpan heartbeat = Heartbeat;
        private readonly bool ownsTransport;
        private readonly Action<string>? onWarning;

        /// <summary>A client of the server at an address such as <c>http://127.0.0.1:8080</c>.</summary>
        public ZonekeeperClient(string address, ZonekeeperOptions? options = null)
        {
            options ??= new ZonekeeperOptions();
            transport = new HttpTransport(new Uri(address, UriKind.RelativeOrAbsolute), options);
            ownsTransport = true;
            Frames = new Gatherer(transport, isForFrames: true);
            heartbeat = options.Timeout > TimeSpan.Zero && options.Timeout < 2 * Heartbeat ? options.Timeout / 2 : Heartbeat;
            onWarning = options.OnWarning;
            World = Required(options.World, nameof(options.World));
        }

        internal ZonekeeperClient(Transport transport, string world, Action<string>? onWarning) =>
            (this.transport, World, this.onWarning) = (transport, Required(world, nameof(world)), onWarning);

        /// <summary>The world that calls are about.</summary>
        public string World { get; }

        /// <summary>
        /// The revision of this client's last write. Its queries wait for it, so any replica shows them that write.
        /// </summary>
        public long Revision => transport.Revision;

        /// <summary>What the frame helpers of all its worlds share. Null where there is no round trip to save.</summary>
        internal Gatherer? Frames { get; private set; }

        /// <summary>The same client for a frame helper, whose queries wait for those of the others.</summary>
        internal ZonekeeperClient ForFrames => Frames == null ? this : Over(Frames, World);

        /// <summary>Has queries also wait for another client's <see cref="Revision"/>.</summary>
        public void RequireRevision(long revision) => transport.RaiseRevision(revision);

        /// <summary>A client of another world, which shares this one's connections and revision, and lasts as long.</summary>
        public ZonekeeperClient InWorld(string world) => Over(transport, world);

        /// <summary>
        /// Sends as one request, answered from one snapshot, the queries that <paramref name="ask"/> starts on the client that it
        /// is given, in any worlds. Each task ends, or fails, as it would alone. Await them afterwards, and never block on one
        /// inside. Writes and packed calls go alone, and a batch that is beyond the server's limits is split.
        /// </summary>
        /// <returns>What <paramref name="ask"/> returns, such as the tasks. It must not be a lazy sequence.</returns>
        public T Batch<T>(Func<ZonekeeperClient, T> ask)
        {
            if (!transport.IsRemote) return ask(this);
            var gatherer = new Gatherer(transport, isForFrames: false);
            try
            {
                return ask(Over(gatherer, World));
            }
            finally
            {
                gatherer.Close();
            }
        }

        /// <summary>
        /// A copy of a world, by default this client's, that answers in this process and follows the server until it is disposed
        /// of. It needs the native library.
        /// </summary>
        public async Task<LocalZones> MirrorAsync(string? world = null, CancellationToken cancellation = default)
        {
            var mirror = NewMirror(world ?? World);
            try
            {
                await mirror.RefreshAsync(cancellation).ConfigureAwait(false);
            }
            catch
            {
                mirror.Dispose();
                throw;
            }
            mirror.Follow();
            return mirror;
        }

        /// <summary>Closes the connections, unless this client came from <see cref="InWorld"/>.</summary>
        public void Dispose()
        {
            if (ownsTransport) transport.Dispose();
        }

        /// <summary>One that has no zones, and does not follow the server yet.</summary>
        internal LocalZones NewMirror(string world) => new(transport, Required(world, nameof(world)), heartbeat, onWarning);

        internal static string Required(string text, string name) =>
            string.IsNullOrWhiteSpace(text) ? throw new ArgumentException($"The {name} is empty.", name) : text;

        /// <summary>An id of dots alone would be read as a step up the path, and so reach another route.</summary>
        private static string ZonePath(string zone, string route = "") => string.IsNullOrEmpty(zone?.Trim('.'))
            ? throw new ArgumentException($"\"{zone}\" is not a zone's id.", nameof(zone))
            : "zones/" + Fields.Escaped(zone!) + route;

        private ZonekeeperClient Over(Transport other, string world) => new(other, world, onWarning) { heartbeat = heartbeat, Frames = Frames };

        private Call NewCall(HttpMethod method, string path, Fields? query = null) =>
            new(method, path, (query ?? new Fields()).With("world", World)) { World = World };

        /// <summary>A query whose reply is JSON. It is a <c>POST</c> if it has a body.</summary>
        private Call NewQuery(string path, Fields? query, Fields? body)
        {
            var call = body == null ? NewCall(HttpMethod.Get, path, query) : NewCall(HttpMethod.Post, path, query).WithJson(body.ToJson());
            call.FitsInBatch = true;
            return call;
        }

        private Task<T> GetAsync<T>(string path, Fields? query, Func<Json, T> read, CancellationToken cancellation) =>
            ReadAsync(NewQuery(path, query, null), read, cancellation);

        private Task<T> PostAsync<T>(string path, Fields body, Func<Json, T> read, CancellationToken cancellation) =>
            ReadAsync(NewQuery(path, null, body), read, cancellation);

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
