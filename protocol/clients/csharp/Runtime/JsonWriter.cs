#nullable enable
using System.Globalization;
using System.Text;

namespace Questd
{
    static class JsonWriter
    {
        public static string Write(JsonValue value) => Add(new StringBuilder(), value).ToString();

        static StringBuilder Add(StringBuilder text, JsonValue value)
        {
            string comma = "";
            switch (value.Kind)
            {
                case JsonKind.Bool: return text.Append(value.AsBool() ? "true" : "false");
                case JsonKind.Number: return text.Append(value.AsDouble().ToString("R", CultureInfo.InvariantCulture));
                case JsonKind.Text: return AddString(text, value.AsString()!);
                case JsonKind.Array:
                    text.Append('[');
                    foreach (var item in value.Items)
                    {
                        Add(text.Append(comma), item);
                        comma = ",";
                    }
                    return text.Append(']');
                case JsonKind.Object:
                    text.Append('{');
                    foreach (var member in value.Table)
                    {
                        Add(AddString(text.Append(comma), member.Key).Append(':'), member.Value);
                        comma = ",";
                    }
                    return text.Append('}');
                default: return text.Append("null");
            }
        }

        static StringBuilder AddString(StringBuilder text, string value)
        {
            text.Append('"');
            foreach (char unit in value)
            {
                if (unit is '"' or '\\') text.Append('\\').Append(unit);
                else if (unit < ' ') text.Append("\\u").Append(((int)unit).ToString("x4", CultureInfo.InvariantCulture));
                else text.Append(unit);
            }
            return text.Append('"');
        }
    }
}
