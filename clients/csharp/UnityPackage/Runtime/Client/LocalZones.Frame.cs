#nullable enable
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Zonekeeper
{
    // A frame's questions. They make no garbage, once a zone has been asked about and the thread's buffers have grown.
    // A single move that fails throws; one of a span has its own Error.
    public sealed unsafe partial class LocalZones
    {
        /// <summary>Whether a point is in a zone. Its boundary is.</summary>
        public bool Contains(string zone, ZonePoint point)
        {
            var handle = world.Zone(zone);
            byte inside;
            handle.Check(Native.zk_contains(handle.Pointer, null, (zk_point*)&point, 1, &inside));
            return inside != 0;
        }

        /// <summary>Whether a point is in the very area that movement with these options uses.</summary>
        public bool Contains(string zone, ZonePoint point, AreaOptions area)
        {
            bool inside;
            ContainsEach(zone, new ReadOnlySpan<ZonePoint>(&point, 1), new Span<bool>(&inside, 1), area);
            return inside;
        }

        /// <summary>Whether each point is in a zone.</summary>
        public void ContainsEach(string zone, ReadOnlySpan<ZonePoint> points, Span<bool> inside, AreaOptions? area = null)
        {
            var (handle, count) = (world.Zone(zone), Count(points.Length, inside.Length, nameof(inside)));
            fixed (byte* options = Scratch.Options(area?.ShapeFields(Scratch.Fields)))
            fixed (void* input = &Start(points), output = &Start(inside))
                handle.Check(Native.zk_contains(handle.Pointer, options, (zk_point*)input, count, (byte*)output));
        }

        /// <summary>Writes the ids of the zones at a point, by priority and then smallest first, and counts them.</summary>
        public int Locate(ZonePoint point, Span<string> zones, LocateOptions? options = null)
        {
            var starts = stackalloc int[2];
            return LocateEach(new ReadOnlySpan<ZonePoint>(&point, 1), new Span<int>(starts, 2), zones, options);
        }

        /// <summary>
        /// Writes the zones of one point after another, and counts them. Those of point <c>i</c> are from <c>starts[i]</c> up to
        /// <c>starts[i + 1]</c>, so <paramref name="starts"/> is one longer than <paramref name="points"/>.
        /// </summary>
        public int LocateEach(ReadOnlySpan<ZonePoint> points, Span<int> starts, Span<string> zones, LocateOptions? options = null)
        {
            var (scratch, count) = (Scratch.OfThisThread, Count(points.Length + 1, starts.Length, nameof(starts)) - 1);
            var json = Scratch.Options(options?.LocateFields(Scratch.Fields));
            for (var located = default(zk_located); ;)
            {
                var (found, ids) = (scratch.Found(zones.Length), scratch.Ids((int)located.id_bytes));
                fixed (byte* name = world.Name, text = json, idRoom = ids)
                fixed (void* input = &Start(points), output = &Start(starts), zoneRoom = found)
                {
                    located = new zk_located { zones = (zk_found*)zoneRoom, zone_capacity = (nuint)zones.Length, ids = idRoom, id_capacity = (nuint)ids.Length };
                    var error = Native.zk_locate(engine.Handle, name, text, (zk_point*)input, count, (uint*)output, &located);
                    if (located.id_bytes > located.id_capacity && located.zone_count <= located.zone_capacity)
                    {
                        Native.zk_reply_free(error);
                        continue;
                    }
                    engine.Check(error);
                }
                scratch.NameZones(engine.Number, zones.Slice(0, (int)located.zone_count));
                return (int)located.zone_count;
            }
        }

        /// <summary>One random point in a zone, uniform by area. It fails with <see cref="ErrorCodes.NoRoom"/> if there is none.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ZonePoint Sample(string zone) => DrawnAhead.OfThisThread.Take(world.Zone(zone), engine.Writes);

        /// <summary>One random point of those that the options allow.</summary>
        public ZonePoint Sample(string zone, SampleOptions options)
        {
            ZonePoint point;
            return Sample(zone, new Span<ZonePoint>(&point, 1), options) == 1 ? point : throw ZonekeeperException.ForNoPoint(zone);
        }

        /// <summary>Fills a span with random points, and counts them: fewer than its length if the room ran out.</summary>
        public int Sample(string zone, Span<ZonePoint> points, SampleOptions? options = null)
        {
            var handle = world.Zone(zone);
            nuint drawn;
            fixed (byte* json = Scratch.Options(options?.SampleFields(Scratch.Fields)))
            fixed (void* output = &Start(points))
                handle.Check(Native.zk_sample(handle.Pointer, json, (zk_point*)output, (nuint)points.Length, &drawn));
            return (int)drawn;
        }

        /// <summary>The allowed point that is closest to any point.</summary>
        public LocalNearest Nearest(string zone, ZonePoint point, AreaOptions? options = null)
        {
            LocalNearest result;
            NearestEach(zone, new ReadOnlySpan<ZonePoint>(&point, 1), new Span<LocalNearest>(&result, 1), options);
            return Answered(zone, result, result.Error);
        }

        /// <summary>The allowed point that is closest to each point.</summary>
        public void NearestEach(string zone, ReadOnlySpan<ZonePoint> points, Span<LocalNearest> results, AreaOptions? options = null)
        {
            var (handle, count) = (world.Zone(zone), Count(points.Length, results.Length, nameof(results)));
            fixed (byte* json = Scratch.Options(options?.NearestFields(Scratch.Fields)))
            fixed (void* input = &Start(points), output = &Start(results))
                handle.Check(Native.zk_nearest(handle.Pointer, json, (zk_point*)input, count, (zk_nearest_result*)output));
        }

        /// <summary>How far a straight step gets before it meets the boundary.</summary>
        public LocalRay Raycast(string zone, ZonePoint from, ZonePoint to, MoveOptions? options = null)
        {
            var step = new Trip(from, to);
            LocalRay result;
            RaycastEach(zone, new ReadOnlySpan<Trip>(&step, 1), new Span<LocalRay>(&result, 1), options);
            return Answered(zone, result, result.Error);
        }

        /// <summary>How far each straight step gets.</summary>
        public void RaycastEach(string zone, ReadOnlySpan<Trip> steps, Span<LocalRay> results, MoveOptions? options = null)
        {
            var (handle, count) = (world.Zone(zone), Count(steps.Length, results.Length, nameof(results)));
            fixed (byte* json = Scratch.Options(options?.RaycastFields(Scratch.Fields)))
            fixed (void* input = &Start(steps), output = &Start(results))
                handle.Check(Native.zk_raycast(handle.Pointer, json, (zk_move*)input, count, (zk_ray_result*)output));
        }

        /// <summary>
        /// The shortest way that stays inside, whose corners it writes to <paramref name="points"/>. If they do not fit, it fails
        /// with <see cref="ErrorCodes.TooLarge"/>.
        /// </summary>
        public LocalPath Path(string zone, ZonePoint from, ZonePoint to, Span<ZonePoint> points, MoveOptions? options = null)
        {
            var trip = new Trip(from, to);
            LocalPath result;
            PathEach(zone, new ReadOnlySpan<Trip>(&trip, 1), new Span<LocalPath>(&result, 1), points, options);
            return Answered(zone, result, result.Error);
        }

        /// <summary>The shortest way for each trip. It writes the corners of one after another, and counts them.</summary>
        public int PathEach(string zone, ReadOnlySpan<Trip> trips, Span<LocalPath> results, Span<ZonePoint> points, MoveOptions? options = null)
        {
            var (handle, count) = (world.Zone(zone), Count(trips.Length, results.Length, nameof(results)));
            nuint needed;
            fixed (byte* json = Scratch.Options(options?.PathFields(Scratch.Fields)))
            fixed (void* input = &Start(trips), output = &Start(results), corners = &Start(points))
            {
                handle.Check(Native.zk_path(
                    handle.Pointer, json, (zk_move*)input, count, (zk_path_result*)output, (zk_point*)corners, (nuint)points.Length, &needed));
            }
            return (int)needed;
        }

        /// <summary>The way to a random target that the mover can reach, whose corners it writes to <paramref name="points"/>.</summary>
        public LocalPath Wander(string zone, ZonePoint from, Span<ZonePoint> points, WanderOptions? options = null)
        {
            LocalPath result;
            WanderEach(zone, new ReadOnlySpan<ZonePoint>(&from, 1), new Span<LocalPath>(&result, 1), points, options);
            return Answered(zone, result, result.Error);
        }

        /// <summary>The way to a random target for each mover. It writes the corners of one after another, and counts them.</summary>
        public int WanderEach(
            string zone, ReadOnlySpan<ZonePoint> movers, Span<LocalPath> results, Span<ZonePoint> points, WanderOptions? options = null)
        {
            var (handle, count) = (world.Zone(zone), Count(movers.Length, results.Length, nameof(results)));
            nuint needed;
            fixed (byte* json = Scratch.Options(options?.WanderFields(Scratch.Fields)))
            fixed (void* input = &Start(movers), output = &Start(results), corners = &Start(points))
            {
                handle.Check(Native.zk_wander(
                    handle.Pointer, json, (zk_point*)input, count, (zk_path_result*)output, (zk_point*)corners, (nuint)points.Length, &needed));
            }
            return (int)needed;
        }

        /// <summary>In place of pinning a span itself, for which some versions of Mono lack the method.</summary>
        private static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        private static ref T Start<T>(Span<T> span) => ref MemoryMarshal.GetReference(span);

        private static nuint Count(int needed, int room, string name) => needed <= room
            ? (nuint)needed
            : throw new ArgumentException(FormattableString.Invariant($"The span has room for {room}, and needs {needed}."), name);

        private static T Answered<T>(string zone, T result, string? error) => error == null ? result : throw ZonekeeperException.ForMove(zone, error);
    }
}
