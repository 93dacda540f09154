#nullable enable
using System;
using System.Collections.Generic;

namespace Questd
{
    /// <summary>What a new link must be brought back to. It is learnt from the replies to the caller's requests.</summary>
    sealed class Whereabouts
    {
        public readonly HashSet<string> Subscriptions = new HashSet<string>();
        public string? Account, Session, Actor;

        public void Learn(Call call, JsonValue result)
        {
            if (call.Op.StartsWith("auth.", StringComparison.Ordinal) && result["session"].AsString() is string session)
                (Account, Session) = (result["account"].AsString(), session);
            else if (call.Op == "character.enter") Actor = result["actor"].AsString();
            else if (call.Op == "character.leave") LeaveWorld();
            else if (call.Op == "subscribe") Subscriptions.Add(ActorOf(call));
            else if (call.Op == "unsubscribe") Subscriptions.Remove(ActorOf(call));
        }

        public void LeaveWorld()
        {
            Actor = null;
            Subscriptions.Clear();
        }

        static string ActorOf(Call call) => call.Fields["actor"].AsString() ?? call.Fields["actor"].ToString();
    }
}
