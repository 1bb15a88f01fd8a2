#nullable enable
using System;
using System.Text;

namespace Zonekeeper
{
    /// <summary>
    /// Reads the lists of zones in a packed reply, one after another: see docs/tracking.md.
    /// Whatever is not as expected throws <see cref="FormatException"/>.
    /// </summary>
    internal sealed class PackedLists
    {
        private readonly byte[] body;
        private readonly string[] ids;
        private int nextLength;
        private int nextItem;

        public PackedLists(byte[] body, int count)
        {
            (this.body, nextItem) = (body, count);
            if (body.Length / sizeof(uint) < count) throw new FormatException("it has too few lists");
            long integers = count;
            for (var i = 0; i < count; i++) integers += Integer(i);
            if (body.Length / sizeof(uint) < integers) throw new FormatException("it ends within its lists");
            var start = (int)integers * sizeof(uint);
            Json = Json.Parse(Encoding.UTF8.GetString(body, start, body.Length - start));
            ids = Json.Texts("ids");
        }

        /// <summary>What follows the lists: their ids, and any details and warnings.</summary>
        public Json Json { get; }

        public string[] Next()
        {
            var length = Integer(nextLength++);
            if (length == 0) return Array.Empty<string>();
            var list = new string[length];
            for (var i = 0; i < list.Length; i++)
            {
                var index = Integer(nextItem++);
                list[i] = index < ids.Length ? ids[index] : throw new FormatException("it lacks the id of a zone");
            }
            return list;
        }

        private uint Integer(int position) => BitConverter.ToUInt32(body, position * sizeof(uint));
    }
}
