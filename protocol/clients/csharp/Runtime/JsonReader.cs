#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Questd
{
    /// <summary>Unity has no parser that reads JSON of an unknown shape, so the SDK has its own.</summary>
    sealed class JsonReader
    {
        const string Escapes = "\"\\/bfnrt";
        const string Escaped = "\"\\/\b\f\n\r\t";

        readonly string text;
        int at;

        JsonReader(string text) => this.text = text;

        char Next => at < text.Length ? text[at] : '\0';

        public static JsonValue Read(string text)
        {
            var reader = new JsonReader(text);
            var value = reader.ReadValue(0);
            reader.SkipSpace();
            return reader.at == text.Length ? value : throw reader.Expected("the end");
        }

        /// <summary>Null stands for text that is not JSON.</summary>
        public static JsonValue ReadOrNull(string? text)
        {
            try
            {
                return text == null ? JsonValue.Null : Read(text);
            }
            catch (FormatException)
            {
                return JsonValue.Null;
            }
        }

        FormatException Expected(string what) => new FormatException($"not JSON: expected {what} at offset {at}");

        void SkipSpace()
        {
            while (Next is ' ' or '\t' or '\n' or '\r') at++;
        }

        bool Take(char wanted)
        {
            if (Next != wanted) return false;
            at++;
            return true;
        }

        bool TakeToken(char wanted)
        {
            SkipSpace();
            return Take(wanted);
        }

        void Require(char wanted)
        {
            if (!TakeToken(wanted)) throw Expected($"'{wanted}'");
        }

        JsonValue ReadValue(int depth)
        {
            if (depth > JsonValue.DepthMax) throw Expected($"no more than {JsonValue.DepthMax} levels");
            SkipSpace();
            return Next switch
            {
                '{' => ReadObject(depth),
                '[' => ReadArray(depth),
                '"' => new JsonValue(ReadString()),
                't' => ReadWord("true", JsonValue.True),
                'f' => ReadWord("false", JsonValue.False),
                'n' => ReadWord("null", JsonValue.Null),
                _ => ReadNumber(),
            };
        }

        JsonValue ReadObject(int depth)
        {
            var value = JsonValue.NewObject();
            Require('{');
            if (TakeToken('}')) return value;
            do
            {
                string key = ReadString();
                Require(':');
                value.Table[key] = ReadValue(depth + 1);
            } while (TakeToken(','));
            Require('}');
            return value;
        }

        JsonValue ReadArray(int depth)
        {
            var items = new List<JsonValue>();
            Require('[');
            if (TakeToken(']')) return new JsonValue(items);
            do items.Add(ReadValue(depth + 1));
            while (TakeToken(','));
            Require(']');
            return new JsonValue(items);
        }

        JsonValue ReadWord(string word, JsonValue value)
        {
            foreach (char letter in word)
                if (!Take(letter)) throw Expected(word);
            return value;
        }

        JsonValue ReadNumber()
        {
            int start = at;
            Take('-');
            if (!Take('0')) SkipDigits();
            if (Take('.')) SkipDigits();
            if (Take('e') || Take('E'))
            {
                if (!Take('+')) Take('-');
                SkipDigits();
            }
            bool read = double.TryParse(text.Substring(start, at - start), NumberStyles.Float, CultureInfo.InvariantCulture, out double number);
            return read && !double.IsInfinity(number) ? new JsonValue(number) : throw Expected("a finite number");
        }

        void SkipDigits()
        {
            int start = at;
            while (Next is >= '0' and <= '9') at++;
            if (at == start) throw Expected("a value");
        }

        string ReadString()
        {
            Require('"');
            StringBuilder? unescaped = null;
            while (true)
            {
                int start = at;
                while (Next is >= ' ' and not ('"' or '\\')) at++;
                string plain = text.Substring(start, at - start);
                if (Take('"')) return unescaped?.Append(plain).ToString() ?? plain;
                if (!Take('\\')) throw Expected("the end of the string");
                (unescaped ??= new StringBuilder()).Append(plain).Append(ReadEscape());
            }
        }

        char ReadEscape()
        {
            if (Take('u'))
            {
                if (at + 4 > text.Length ||
                    !ushort.TryParse(text.Substring(at, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out ushort unit))
                    throw Expected("four hex digits");
                at += 4;
                return (char)unit;
            }
            int place = Escapes.IndexOf(Next);
            if (place < 0) throw Expected("an escape");
            at++;
            return Escaped[place];
        }
    }
}
