"""Other people's figures."""

TOPIC, RIVAL = "topic", "sanchez-perez-2014"
SUMMARY = "05-summary-obfuscation"
ENTIRE = "entire"

# Le et al., Tables I and II: precision, recall, granularity and plagdet, by method, corpus and folder.
PAPER = {
    (TOPIC, "pan13-train", SUMMARY): (0.8015, 0.7722, 1.0, 0.7866),
    (TOPIC, "pan13-test", SUMMARY): (0.8344, 0.7701, 1.0, 0.8010),
    (TOPIC, "cheema", "02-undergrad-in-progress"): (0.4630, 0.8702, 1.0, 0.6044),
    (TOPIC, "cheema", "03-undergrad"): (0.4407, 0.7427, 1.0, 0.5530),
    (TOPIC, "cheema", "04-masters"): (0.5787, 0.8, 1.0, 0.6716),
    (TOPIC, "cheema", "05-phd"): (0.3696, 0.8872, 1.0, 0.5218),
    (TOPIC, "cheema", ENTIRE): (0.4457, 0.8281, 1.0, 0.5795),
    (TOPIC, "alvi", "02-human-retelling"): (0.5769, 0.8446, 1.0, 0.6856),
    (TOPIC, "alvi", "03-synonym-replacement"): (0.5513, 0.8304, 1.0, 0.6627),
    (TOPIC, "alvi", ENTIRE): (0.6017, 0.8194, 1.0, 0.6939),
    (RIVAL, "pan13-train", SUMMARY): (0.9941, 0.4235, 1.0435, 0.5761),
    (RIVAL, "pan13-test", SUMMARY): (0.9990, 0.4158, 1.0585, 0.5638),
    (RIVAL, "cheema", "02-undergrad-in-progress"): (0.8440, 0.6491, 1.0, 0.7338),
    (RIVAL, "cheema", "03-undergrad"): (0.8633, 0.2976, 1.0, 0.4426),
    (RIVAL, "cheema", "04-masters"): (0.9961, 0.2595, 1.0, 0.4117),
    (RIVAL, "cheema", "05-phd"): (0.8934, 0.1638, 1.0, 0.2769),
    (RIVAL, "cheema", ENTIRE): (0.8644, 0.3348, 1.0, 0.4826),
    (RIVAL, "alvi", "02-human-retelling"): (0.9499, 0.5961, 1.0, 0.7325),
    (RIVAL, "alvi", "03-synonym-replacement"): (0.9686, 0.8595, 1.0, 0.9108),
    (RIVAL, "alvi", ENTIRE): (0.9607, 0.7278, 1.0, 0.8282),
}

# Macro plagdet on PAN13's second test corpus: none, random, translation, summary, all.
LEADERBOARD = {
    "Sanchez-Perez 2015": ("", "", "", "", "0.9010"),
    "Sanchez-Perez 2014": ("0.90032", "0.88417", "0.88659", "0.56070", "0.87818"),
    "Oberreuter 2014": ("", "", "", "", "0.86933"),
    "Palkovskii 2014": ("", "", "", "", "0.86806"),
    "Glinos 2014": ("", "", "", "", "0.85930"),
    "Rodríguez Torrejón 2014": ("", "", "", "", "0.82952"),
    "Rodríguez Torrejón 2013": ("0.92586", "0.74711", "0.85113", "0.34131", "0.82220"),
    "Kong 2013": ("0.82740", "0.82281", "0.85181", "0.43399", "0.81896"),
    "Suchomel 2013": ("0.81761", "0.75276", "0.67544", "0.61011", "0.74482"),
    "PAN baseline": ("0.93404", "0.07123", "0.10630", "0.04462", "0.42191"),
}
