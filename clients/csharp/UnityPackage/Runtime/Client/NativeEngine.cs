#nullable enable
using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Zonekeeper
{
    /// <summary>An engine of the native library. As a transport, it has answered each call by the time that it returns.</summary>
    internal sealed unsafe class NativeEngine : Transport
    {
        /// <summary>Those that the client reads.</summary>
        private static readonly string[] HeaderNames = { "Zonekeeper-Revision", "Zonekeeper-Seed", "Zonekeeper-Complete" };

        private static long enginesMade;

        private readonly ConcurrentDictionary<string, NativeWorld> worlds = new();
        private readonly object gate = new();
        private long revision;
        private int writes;
        private volatile bool isDisposed;
        private volatile bool mayExpire;

        public NativeEngine()
        {
            try
            {
                Handle = Native.zk_new();
            }
            catch (DllNotFoundException error)
            {
                throw new DllNotFoundException(
                    "Zones in this process need the library zonekeeper_native, built for this platform. A release's packages have it; "
                    + "the source alone does not. See docs/in-process.md.",
                    error);
            }
        }

        ~NativeEngine()
        {
            if (Handle != null) Native.zk_free(Handle);
        }

        public zk_engine* Handle { get; }

        /// <summary>No other engine has had it.</summary>
        public long Number { get; } = Interlocked.Increment(ref enginesMade);

        /// <summary>It changes before any call that may have changed a zone returns.</summary>
        /// <remarks>Once a world may have been given a time to live, the clock counts as a write too.</remarks>
        public int Writes => Volatile.Read(ref writes) + (mayExpire ? Environment.TickCount : 0);

        public override long Revision => Interlocked.Read(ref revision);

        /// <summary>Text as the library takes it.</summary>
        public static byte[] CString(string text, string name) => (text ?? throw new ArgumentNullException(name)).Contains('\0')
            ? throw new ArgumentException($"The {name} has a NUL character.", name)
            : Encoding.UTF8.GetBytes(text + '\0');

        public NativeWorld World(string name) => worlds.GetOrAdd(name, _ => new NativeWorld(this, name));

        /// <summary>Another client's revisions are those of another store.</summary>
        public override void RaiseRevision(long seen) { }

        public override Task<Reply> SendAsync(Call call, CancellationToken cancellation)
        {
            cancellation.ThrowIfCancellationRequested();
            var ifMatch = call.IfRevision is long expected ? CString(expected.ToString(CultureInfo.InvariantCulture), "revision") : null;
            Reply reply;
            fixed (byte* method = CString(call.Method.Method, "method"), target = CString("/" + call.Target, "path"), body = call.Body, guard = ifMatch)
                reply = Take(Native.zk_call_if(Handle, method, target, body, (nuint)(call.Body?.Length ?? 0), guard));
            if (call.Effect == Effect.Query) return Task.FromResult(reply);
            if (call.Path == "import" || call.Path.StartsWith("worlds", StringComparison.Ordinal)) mayExpire = true;
            Interlocked.Increment(ref writes);
            lock (gate) Interlocked.Exchange(ref revision, Math.Max(revision, reply.Revision ?? 0));
            return Task.FromResult(reply);
        }

        /// <summary>Applies the body of a server's reply to <c>GET /changes</c>.</summary>
        public Reply Apply(string world, byte[] changes)
        {
            Reply applied;
            fixed (byte* name = CString(world, nameof(world)), body = changes)
                applied = Take(Native.zk_apply(Handle, name, body, (nuint)changes.Length));
            Interlocked.Increment(ref writes);
            return applied;
        }

        /// <summary>Throws what a call on plain numbers returned, unless that is null.</summary>
        public void Check(zk_reply* error)
        {
            if (error != null) Take(error);
            GC.KeepAlive(this);
        }

        public override void Dispose()
        {
            isDisposed = true;
            Native.zk_free(Handle);
            Interlocked.Increment(ref writes);
            GC.SuppressFinalize(this);
            base.Dispose();
        }

        /// <summary>Copies a reply and frees it. One that is an error is thrown.</summary>
        private Reply Take(zk_reply* reply)
        {
            try
            {
                var status = Native.zk_reply_status(reply);
                if (status >= 300 && isDisposed) throw new ObjectDisposedException(nameof(LocalZones));
                nuint length;
                var body = Native.zk_reply_body(reply, &length);
                var values = new string?[HeaderNames.Length];
                for (var i = 0; i < values.Length; i++)
                    fixed (byte* name = CString(HeaderNames[i], "header")) values[i] = Marshal.PtrToStringAnsi((IntPtr)Native.zk_reply_header(reply, name));
                var bytes = new Span<byte>(body, checked((int)length)).ToArray();
                return new Reply(status, bytes, name => values[Array.IndexOf(HeaderNames, name)]).ThrowIfRefused();
            }
            finally
            {
                Native.zk_reply_free(reply);
                GC.KeepAlive(this);
            }
        }
    }
}
