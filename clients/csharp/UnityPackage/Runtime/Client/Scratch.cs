#nullable enable
using System;
using System.Collections.Generic;
using System.Text;

namespace Zonekeeper
{
    /// <summary>One thread's buffers for questions on plain numbers. Once they have grown, a question makes no garbage.</summary>
    internal sealed unsafe class Scratch
    {
        /// <summary>Keys count writes, so this many zones that were written together each have a place.</summary>
        private const int KeyPlaces = 1 << 13;

        /// <summary>Beyond this many, ids are forgotten, since their zones may be long gone.</summary>
        private const int MaxIds = 1 << 18;

        [ThreadStatic]
        private static Scratch? own;

        private readonly Fields fields = new();
        private readonly StringBuilder json = new();
        private readonly Dictionary<long, string> idOfHash = new();
        private (long Engine, ulong Key, string Id)[]? idOfKey;
        private char[] letters = Array.Empty<char>();
        private byte[] options = Array.Empty<byte>();
        private byte[] ids = Array.Empty<byte>();
        private zk_found[] found = Array.Empty<zk_found>();

        public static Scratch OfThisThread => own ??= new Scratch();

        /// <summary>Empty fields, for the options of one question.</summary>
        public static Fields Fields => OfThisThread.fields.Cleared();

        /// <summary>Options as the library takes them, until the thread's next question. Null if there are none.</summary>
        public static byte[]? Options(Fields? given) => given == null || given.IsEmpty ? null : OfThisThread.Encode(given);

        public zk_found[] Found(int count) => AtLeast(ref found, count);

        public byte[] Ids(int bytes) => AtLeast(ref ids, bytes);

        /// <summary>Sets each of <paramref name="zones"/> to the id of the zone that was found in its place.</summary>
        public void NameZones(long engine, Span<string> zones)
        {
            var known = idOfKey ??= new (long, ulong, string)[KeyPlaces];
            for (var i = 0; i < zones.Length; i++)
            {
                var key = found[i].key;
                ref var place = ref known[(int)key & (KeyPlaces - 1)];
                if (place.Key != key || place.Engine != engine) place = (engine, key, IdOf(found[i]));
                zones[i] = place.Id;
            }
        }

        private static T[] AtLeast<T>(ref T[] array, int length) => array.Length >= length ? array : array = new T[length + (length / 2)];

        private byte[] Encode(Fields given)
        {
            given.WriteTo(json.Clear());
            json.CopyTo(0, AtLeast(ref letters, json.Length), 0, json.Length);
            var length = Encoding.UTF8.GetBytes(letters, 0, json.Length, AtLeast(ref options, (3 * json.Length) + 1), 0);
            options[length] = 0;
            return options;
        }

        /// <summary>A zone that moves has a new key in every frame, and must not need a new string too.</summary>
        private string IdOf(zk_found zone)
        {
            var length = Encoding.UTF8.GetChars(ids, (int)zone.id_start, (int)zone.id_length, AtLeast(ref letters, (int)zone.id_length), 0);
            var hash = 0L;
            for (var i = 0; i < length; i++) hash = unchecked((hash * 1_000_003) + letters[i]);
            if (idOfHash.TryGetValue(hash, out var id) && id.AsSpan().SequenceEqual(letters.AsSpan(0, length))) return id;
            if (idOfHash.Count >= MaxIds) idOfHash.Clear();
            return idOfHash[hash] = new string(letters, 0, length);
        }
    }
}
