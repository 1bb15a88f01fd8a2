#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text.RegularExpressions;

namespace Zonekeeper
{
    /// <summary>
    /// A value in a reply. .NET Standard has no JSON reader, and this one needs no reflection, so code stripping cannot break it.
    /// Whatever is not as expected throws <see cref="FormatException"/>.
    /// </summary>
    internal sealed class Json
    {
        private readonly JsonText text;
        private readonly int index;

        private Json(JsonText text, int index) => (this.text, this.index) = (text, index);

        public string Raw => text.Source[Start..End];

        public string Text
        {
            get
            {
                Expect('"');
                var inner = text.Source[(Start + 1)..(End - 1)];
                // JSON's escapes are among those of a regular expression, and mean the same.
                return inner.Contains('\\') ? Regex.Unescape(inner) : inner;
            }
        }

        public double Number => NumberAt(index);

        public long Integer => long.Parse(Span, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture);

        public bool Flag => bool.Parse(Span);

        public ZonePoint Point => new(Axis("x"), Axis("y"), Axis("z"));

        private int Start => text[index].Start;

        private int End => text[index].End;

        /// <summary>Never index it: some versions of Mono lack the indexer that .NET Standard declares.</summary>
        private ReadOnlySpan<char> Span => text.Source.AsSpan(Start, End - Start);

        public Json this[string name] => Find(name) ?? throw new FormatException($"it has no \"{name}\"");

        public static Json Parse(string text) => new(new JsonText(text), 0);

        /// <summary>An object's member, or null if it is absent or null.</summary>
        public Json? Find(string name) => IndexOf(name) is var found and >= 0 ? new Json(text, found) : null;

        /// <summary>The items of a member that is an array; none if it is absent.</summary>
        public T[] List<T>(string name, Func<Json, T> read)
        {
            var member = Find(name);
            if (member == null) return Array.Empty<T>();
            member.Expect('[');
            var (first, after, count) = (member.index + 1, text[member.index].Next, 0);
            for (var item = first; item < after; item = text[item].Next) count++;
            var items = count == 0 ? Array.Empty<T>() : new T[count];
            for (int at = 0, item = first; at < count; at++, item = text[item].Next) items[at] = read(new Json(text, item));
            return items;
        }

        /// <summary>An object's names and values.</summary>
        public IEnumerable<(string Name, Json Value)> Members()
        {
            Expect('{');
            var members = new List<(string, Json)>();
            for (var key = index + 1; key < text[index].Next; key = text[text[key].Next].Next)
                members.Add((new Json(text, key).Text, new Json(text, text[key].Next)));
            return members;
        }

        public string[] Texts(string name) => List(name, item => item.Text);

        public ZonePoint[] Points(string name) => List(name, item => item.Point);

        public T Choice<T>() where T : struct => Enum.TryParse<T>(Text, true, out var choice) ? choice : throw JsonText.Unexpected(Start);

        private void Expect(char first)
        {
            if (text.Source[Start] != first) throw JsonText.Unexpected(Start);
        }

        private double NumberAt(int at) => Decimals.Read(text.Source, text[at].Start, text[at].End);

        private double? Axis(string name) => IndexOf(name) is var found and >= 0 ? NumberAt(found) : null;

        /// <summary>As <see cref="Find"/>, with -1 for none.</summary>
        private int IndexOf(string name)
        {
            Expect('{');
            for (int key = index + 1, after = text[index].Next; key < after; key = text[text[key].Next].Next)
            {
                ref readonly var written = ref text[key];
                if (written.End - written.Start == name.Length + 2 && IsAt(written.Start + 1, name))
                    return text.Source[text[written.Next].Start] == 'n' ? -1 : written.Next;
            }
            return -1;
        }

        /// <summary>For so short a text, a loop is quicker than comparing spans, above all on Mono.</summary>
        private bool IsAt(int start, string name)
        {
            for (var at = 0; at < name.Length; at++)
                if (text.Source[start + at] != name[at]) return false;
            return true;
        }
    }
}
