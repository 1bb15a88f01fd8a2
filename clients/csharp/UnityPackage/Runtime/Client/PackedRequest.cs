#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Zonekeeper
{
    /// <summary>
    /// The packed form of a request to locate points or to track moves, which docs/tracking.md describes. What it cannot say,
    /// or the server would refuse, is left to JSON, so a caller gets the same answer or error either way.
    /// </summary>
    internal sealed class PackedRequest
    {
        /// <summary>Proxies refuse a much longer URL.</summary>
        private const int MaxQueryLength = 2000;

        /// <summary>In place of the length of a move's list: its zones are absent.</summary>
        private const int Absent = -1;

        /// <summary>Every point must have the same axes as this one.</summary>
        private readonly ZonePoint first;

        private int bytesWritten;

        private PackedRequest(ZonePoint first, int points, int otherBytes, Fields options)
        {
            this.first = first;
            var plane = (first.HasX ? "x" : "") + (first.HasY ? "y" : "") + (first.HasZ ? "z" : "");
            Body = new byte[checked((points * plane.Length * sizeof(double)) + otherBytes)];
            Query = new Fields { ["format"] = "binary", ["dims"] = plane.Length, ["plane"] = plane.Length == 2 ? plane : null };
            Query.AddAll(options);
        }

        public Fields Query { get; }

        public byte[] Body { get; }

        /// <summary>Null if JSON is needed.</summary>
        public static PackedRequest? Of(IReadOnlyList<ZonePoint> points, Fields options, IReadOnlyList<string>? tags)
        {
            if (points.Count == 0 || !CanPack(points[0], options, tags)) return null;
            var request = new PackedRequest(points[0], points.Count, 0, options);
            for (var i = 0; i < points.Count; i++)
                if (!request.TryAdd(points[i])) return null;
            return request;
        }

        /// <summary>Null if JSON is needed.</summary>
        public static PackedRequest? Of(IReadOnlyList<Move> moves, Fields options, IReadOnlyList<string>? tags)
        {
            if (moves.Count == 0 || !CanPack(moves[0].To, options, tags)) return null;
            var indexOfId = new Dictionary<string, int>();
            if (ZonesAsIntegers(moves, indexOfId) is not int[] integers) return null;
            var ids = indexOfId.OrderBy(pair => pair.Value).Select(pair => pair.Key);
            var table = Encoding.UTF8.GetBytes(new Fields { ["ids"] = ids }.ToJson());

            var integerBytes = integers.Length * sizeof(int);
            var request = new PackedRequest(moves[0].To, 2 * moves.Count, integerBytes + table.Length, options);
            request.Query["n"] = moves.Count;
            foreach (var move in moves)
                if (!(request.TryAdd(move.From ?? move.To) && request.TryAdd(move.To))) return null;
            Buffer.BlockCopy(integers, 0, request.Body, request.bytesWritten, integerBytes);
            table.CopyTo(request.Body, request.bytesWritten + integerBytes);
            return request;
        }

        /// <summary>A query string drops an empty tag, which would then select every zone.</summary>
        private static bool CanPack(ZonePoint first, Fields options, IReadOnlyList<string>? tags) =>
            BitConverter.IsLittleEndian
            && (first.HasX ? first.HasY || first.HasZ : first.HasY && first.HasZ)
            && (tags == null || tags.All(tag => !string.IsNullOrEmpty(tag) && tag.Length <= MaxQueryLength))
            && options.ToQuery().Length <= MaxQueryLength;

        /// <summary>The length of each move's zones, then the index of each of those. Null if one is null.</summary>
        private static int[]? ZonesAsIntegers(IReadOnlyList<Move> moves, Dictionary<string, int> indexOfId)
        {
            var integers = new int[moves.Count + moves.Sum(move => move.Zones?.Count ?? 0)];
            var next = moves.Count;
            for (var i = 0; i < moves.Count; i++)
            {
                var zones = moves[i].Zones;
                // A teleport is a step of no length, by a mover that was in no zone unless it says so.
                var length = integers[i] = zones?.Count ?? (moves[i].From.HasValue ? Absent : 0);
                for (var j = 0; j < length; j++)
                {
                    if (zones![j] is not string id) return null;
                    if (!indexOfId.TryGetValue(id, out var index)) indexOfId.Add(id, index = indexOfId.Count);
                    integers[next++] = index;
                }
            }
            return integers;
        }

        private bool TryAdd(ZonePoint point) =>
            point.HasX == first.HasX && point.HasY == first.HasY && point.HasZ == first.HasZ
            && (!point.HasX || TryAdd(point.X)) && (!point.HasY || TryAdd(point.Y)) && (!point.HasZ || TryAdd(point.Z));

        private bool TryAdd(double coordinate)
        {
            MemoryMarshal.Write(Body.AsSpan(bytesWritten), ref coordinate);
            bytesWritten += sizeof(double);
            return Math.Abs(coordinate) <= ZonePoint.MaxCoordinate;
        }
    }
}
