#nullable enable
using System;

namespace Zonekeeper
{
    /// <summary>
    /// A JSON text, and where each of its keys and values is. They are listed in one array, in the order of the text, since an
    /// object for each would take most of the time of a large reply.
    /// </summary>
    internal sealed class JsonText
    {
        /// <summary>Beyond what the server allows, and well within any thread's stack.</summary>
        private const int MaxDepth = 512;

        private const int CharactersPerValue = 8;

        private Value[] values;
        private int count;

        public JsonText(string source)
        {
            (Source, values) = (source, new Value[4 + (source.Length / CharactersPerValue)]);
            var end = Scan(0, 0);
            if (!source.AsSpan(end).IsWhiteSpace()) throw Unexpected(end);
        }

        public string Source { get; }

        public ref readonly Value this[int index] => ref values[index];

        public static FormatException Unexpected(int at) => new(FormattableString.Invariant($"it goes wrong at character {at}"));

        /// <summary>Lists the next value and all that is in it, and gives its end.</summary>
        private int Scan(int at, int depth)
        {
            var source = Source;
            var start = NextToken(at);
            var first = source[start];
            var index = count++;
            if (index == values.Length) Array.Resize(ref values, 2 * index);
            at = start + 1;
            if (first is '{' or '[')
            {
                if (depth > MaxDepth) throw Unexpected(start);
                var children = 0;
                for (; source[at = NextToken(at)] != (first == '{' ? '}' : ']'); children++)
                {
                    var separator = first == '{' && children % 2 == 1 ? ':' : ',';
                    if (children > 0 && source[at++] != separator) throw Unexpected(at - 1);
                    at = Scan(at, depth + 1);
                }
                if (first == '{' && children % 2 == 1) throw Unexpected(at);
                at++;
            }
            else if (first == '"')
            {
                while (at < source.Length && source[at] != '"') at += source[at] == '\\' ? 2 : 1;
                if (at++ >= source.Length) throw Unexpected(source.Length);
            }
            else
            {
                if (first is not ('-' or (>= '0' and <= '9') or 't' or 'f' or 'n')) throw Unexpected(start);
                while (at < source.Length && source[at] is (>= '0' and <= '9') or '.' or (>= 'a' and <= 'z') or '-' or '+' or 'E') at++;
            }
            ref var value = ref values[index];
            (value.Start, value.End, value.Next) = (start, at, count);
            return at;
        }

        private int NextToken(int at)
        {
            while (at < Source.Length && Source[at] <= ' ' && char.IsWhiteSpace(Source[at])) at++;
            return at < Source.Length ? at : throw Unexpected(at);
        }

        public struct Value
        {
            public int Start;
            public int End;

            /// <summary>The index of the first value that is not within this one.</summary>
            public int Next;
        }
    }
}
