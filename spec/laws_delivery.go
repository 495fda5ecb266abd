package spec

// The laws of casts among actors, with many senders, slices, replies and crashes.
var (
	DeliveryComplete = define("delivery/complete",
		"Every member and every caller that logs has ended or crashed, and some cast was delivered.")
	DeliveryAddressed  = define("delivery/addressed", "What is delivered was cast, to that rank, and with that value.")
	DeliveryAtMostOnce = define("delivery/at-most-once", "No rank delivers a cast twice.")
	DeliveryEveryone   = define("delivery/everyone",
		"Each surviving destination delivers each cast of a surviving sender, unless the cast failed.")
	DeliveryOrder   = define("delivery/order", "Casts are delivered in the promised order: fifo, causal or total.")
	DeliveryReplies = define("delivery/replies",
		"A cast has at most one result, which combines one reply from each surviving destination and at most one from each other.")
	DeliveryCausal = define("delivery/causal",
		"All events fit one order in which a cast precedes its deliveries, and a survivor's reply precedes the result.")
)
