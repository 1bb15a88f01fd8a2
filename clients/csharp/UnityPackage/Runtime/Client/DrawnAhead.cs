#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Zonekeeper
{
    /// <summary>
    /// Random points that one thread has drawn and not yet used, since a call into the library costs several times what a point
    /// does. It draws one at first and twice as many each time, so a zone that changes or is seldom asked wastes little.
    /// </summary>
    internal sealed unsafe class DrawnAhead
    {
        private const int Most = 1024;

        [ThreadStatic]
        private static DrawnAhead? own;

        private readonly ZonePoint[] points = new ZonePoint[Most];

        /// <summary>The points are good for this zone's handle, and this count of its engine's writes.</summary>
        private zk_zone* zone;
        private int writes;
        private int drawn;
        private int used;

        public static DrawnAhead OfThisThread => own ??= new DrawnAhead();

        /// <summary>The next point of the zone.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ZonePoint Take(ZoneHandle handle, int writesNow)
        {
            if (used == drawn || zone != handle.Pointer || writes != writesNow) Draw(handle, writesNow);
            return points[used++];
        }

        private void Draw(ZoneHandle handle, int writesNow)
        {
            var wanted = zone == handle.Pointer && writes == writesNow ? Math.Clamp(2 * drawn, 1, Most) : 1;
            zone = handle.Pointer;
            (writes, drawn, used) = (writesNow, 0, 0);
            nuint count;
            fixed (ZonePoint* output = points) handle.Check(Native.zk_sample(handle.Pointer, null, (zk_point*)output, (nuint)wanted, &count));
            drawn = count > 0 ? (int)count : throw ZonekeeperException.ForNoPoint(handle.Id);
        }
    }
}
