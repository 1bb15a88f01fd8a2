#nullable enable
using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using System.Threading;

namespace Zonekeeper
{
    /// <summary>One world of a native engine, with a handle for each zone that has been asked about.</summary>
    internal sealed unsafe class NativeWorld
    {
        /// <summary>Beyond this many, the handles are dropped, since their zones may be long gone.</summary>
        private const int MaxHandles = 1 << 16;

        private readonly NativeEngine engine;
        private readonly ConcurrentDictionary<string, ZoneHandle> handles = new();
        private int handlesMade;

        /// <summary>A loop mostly asks about one zone, and comparing a reference costs far less than hashing a text.</summary>
        private ZoneHandle? latest;

        public NativeWorld(NativeEngine engine, string name) => (this.engine, Name) = (engine, NativeEngine.CString(name, "world"));

        public byte[] Name { get; }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ZoneHandle Zone(string id)
        {
            var handle = latest;
            return handle != null && ReferenceEquals(handle.Id, id) ? handle : Find(id);
        }

        private ZoneHandle Find(string zone)
        {
            if (zone == null || !handles.TryGetValue(zone, out var handle))
            {
                zk_zone* made;
                fixed (byte* world = Name, id = NativeEngine.CString(zone!, nameof(zone)))
                    engine.Check(Native.zk_zone_new(engine.Handle, world, id, &made));
                if (Interlocked.Increment(ref handlesMade) % MaxHandles == 0) handles.Clear();
                handles[zone!] = handle = new ZoneHandle(engine, made);
            }
            handle.Id = zone!;
            return latest = handle;
        }
    }

    /// <summary>It is freed by its finalizer, so that no thread can lose it in the middle of a call.</summary>
    internal sealed unsafe class ZoneHandle
    {
        private readonly NativeEngine engine;

        public ZoneHandle(NativeEngine engine, zk_zone* pointer)
        {
            this.engine = engine;
            Pointer = pointer;
        }

        ~ZoneHandle() => Native.zk_zone_free(Pointer);

        /// <summary>Whichever of the strings that spell its id was last used.</summary>
        public string Id { get; set; } = "";

        public zk_zone* Pointer { get; }

        /// <summary>Ends a call that was given <see cref="Pointer"/>, and throws its error.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Check(zk_reply* error)
        {
            if (error != null) engine.Check(error);
            System.GC.KeepAlive(this);
        }
    }
}
