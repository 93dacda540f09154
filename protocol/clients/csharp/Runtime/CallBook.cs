#nullable enable
using System;
using System.Collections.Generic;

namespace Questd
{
    /// <summary>Which requests are waiting to be sent, and which for their replies.</summary>
    sealed class CallBook
    {
        public const int CallsMax = 1024;

        /// <summary>The caller's unsettled requests, oldest first.</summary>
        readonly List<Call> open = new List<Call>();
        /// <summary>All that await a reply on this link, the SDK's own too, in the order sent.</summary>
        readonly List<Call> sent = new List<Call>();
        readonly Action<string> transmit;
        long lastId;

        public CallBook(Action<string> transmit) => this.transmit = transmit;

        public bool IsFull => open.Count >= CallsMax || sent.Count >= CallsMax;

        public bool IsUnanswered(string op) => sent.Exists(call => call.Op == op);

        public void Add(Call call) => open.Add(call);

        public void Send(Call call)
        {
            call.Id = ++lastId;
            call.SentAt = LocalClock.Now;
            sent.Add(call);
            transmit(call.Text);
        }

        public void SendWaiting()
        {
            foreach (var call in open.FindAll(each => each.Id == 0))
            {
                if (call.TooOld) Fail(call, new QuestdException(QuestdException.Disconnected, $"{call.Op} has waited too long to retry"));
                else Send(call);
            }
        }

        /// <summary>Replies come in order, so one whose id could not be read is to the oldest request.</summary>
        public Call? Find(JsonValue id) => sent.Find(call => id.IsNull || call.Id == id.AsLong());

        /// <summary>Notes that its reply has come. Returns whether that passed over others, whose replies were lost.</summary>
        public bool Answered(Call call)
        {
            int place = sent.IndexOf(call);
            var skipped = sent.GetRange(0, place);
            sent.RemoveRange(0, place + 1);
            call.Id = 0;
            foreach (var lost in skipped) Unanswered(lost);
            return place > 0;
        }

        /// <summary>The SDK's own requests end with their link, unreported.</summary>
        public void LinkEnded()
        {
            foreach (var call in sent)
                if (open.Contains(call)) Unanswered(call);
            sent.Clear();
        }

        public void Settle(Call call, Exception? error, JsonValue result)
        {
            if (call.Settled) return;
            call.Settled = true;
            open.Remove(call);
            call.Done(error, result);
        }

        public void FailAll(QuestdException error)
        {
            while (open.Count > 0) Fail(open[0], error);
        }

        /// <summary>Tokens are looked at, not registered with, since another thread may cancel one.</summary>
        public void DropCancelled()
        {
            for (int i = open.Count - 1; i >= 0; i--)
                if (open[i].Cancellation.IsCancellationRequested) Fail(open[i], new OperationCanceledException());
        }

        void Fail(Call call, Exception error) => Settle(call, error, JsonValue.Null);

        void Unanswered(Call call)
        {
            call.Id = 0;
            call.InDoubt = true;
            if (!call.Repeatable || !open.Contains(call))
                Fail(call, new QuestdException(QuestdException.Disconnected, $"no reply came to {call.Op}, which may or may not have run"));
        }
    }
}
