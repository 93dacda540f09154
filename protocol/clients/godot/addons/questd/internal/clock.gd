extends RefCounted
## Estimates game time, from the quickest of the latest round trips. Times are in milliseconds.

const SAMPLES_MAX := 8

var _samples: Array[Sample] = []
var _offset := 0.0


class Sample:
	var offset: float
	var round_trip: float


static func local() -> float:
	return Time.get_ticks_usec() / 1000.0


func now() -> float:
	return local() + _offset


## Game time starts anew at each boot, and differs between nodes.
func forget() -> void:
	_samples.clear()


## Takes the time in a reply that has just arrived.
func sample(time: float, sent_at: float) -> void:
	var latest := Sample.new()
	latest.round_trip = local() - sent_at
	latest.offset = time - sent_at - latest.round_trip / 2.0
	var best := latest
	var kept: Array[Sample] = []
	for old: Sample in _samples.slice(maxi(0, _samples.size() + 1 - SAMPLES_MAX)):
		# Each is right to within half its round trip, so one that this contradicts is out of date.
		if absf(old.offset - latest.offset) > (old.round_trip + latest.round_trip) / 2.0 + 1.0:
			continue
		kept.append(old)
		if old.round_trip < best.round_trip:
			best = old
	kept.append(latest)
	_samples = kept
	_offset = best.offset


## It cannot be earlier than a frame that has arrived.
func observe(time: float) -> void:
	_offset = maxf(_offset, time - local())
