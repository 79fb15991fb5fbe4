"""English function words, by the part that they play around a phrase."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("""
    a an the this these those its our their his her my your each every any some another such
    both all several various many much few most either neither whose
""")
PREPOSITIONS = _words("""
    about above across after against along alongside amid among amongst around as at before behind
    below beneath beside besides between beyond by despite down during except for from in inside
    into near of off on onto out outside over per since than through throughout toward towards under
    unlike until up upon versus via vs with within without
""")
BEFORE_VERBS = _words("""
    to we i you he she it they who can could may might must shall should will would do does did
    please pls let i'm i've i'll we're we've we'll it's he's she's they're they've you're
""")
AUXILIARIES = _words("am is are was were be been being has have had having become becomes became")
CONJUNCTIONS = _words("and or nor but")
NEGATIONS = _words("""
    not no never cannot can't cant won't wont don't dont doesn't doesnt didn't didnt isn't isnt
    aren't wasn't weren't hasn't haven't hadn't couldn't wouldn't shouldn't
""")
OTHER_STOP_WORDS = _words("""
    that which what whatever when whenever where whereas whereby wherein whether while whilst whom
    why how however although though because if unless so then thus hence therefore thereby moreover
    furthermore nevertheless nonetheless otherwise instead also too very quite rather just only even
    still yet already again ever often always sometimes usually here herein there there's that's now
    more less least other others same own them him me us itself themselves ourselves himself herself
    myself yourself ours theirs none nothing something anything everything someone anyone everyone
    etc e.g. i.e. e.g i.e et al cf respectively namely almost enough indeed perhaps well together
    said says according due including regarding mr mrs ms
""")

# Stop words that may stand inside a phrase: "quality of service", "peer to peer".
LINKS = _words("of to and by on in for")
# Stop words that are names when they stand in capitals among ordinary words.
ACRONYMS = _words("it us who can am al ms mr")

# The lists up to PARTICLES hold what the training keyphrases show, and the other stop words that
# double as nouns or adjectives.
TERM_WORDS = _words("al due least ms still well")
IDIOMS = (("as", "well"), ("at", "least"), ("due", "to"), ("et", "al"))  # here they are stop words
OPEN_TERMS = _words("""
    above after almost below beyond few inside just less many more most near outside over own per
    same under very
""")
CLOSE_TERMS = _words("being can may other will")
LATIN = _words("ovo planta posteriori priori silico situ utero vitro vivo")

PARTICLES = _words("out up down off")
# Stems of the verbs that keep their particle: "change out", "topped up", "worn out".
PHRASAL_VERBS = _words("""
    back blew block blow blown break broke broken build built burn burnt carri chang check clean
    close cool cut drain dri drop fall fallen fell fill fit flush follow heat hook jack lock make
    pick power pull ran rip run seiz set shear shut slow snap speed start strip swap switch tag
    tighten top torn trip tune turn warm wash wear weld wore worn
""")
# A hyphen after one of these is part of a word, not a joint between two.
PREFIXES = _words("""
    anti auto bio co cross de hyper inter intra macro meta micro mid mini multi nano non post pre
    pseudo quasi re self semi sub super tri ultra un
""")
IRREGULAR_PLURALS = {
    "analyses": "analysis",
    "automata": "automaton",
    "axes": "axis",
    "buses": "bus",
    "children": "child",
    "corpora": "corpus",
    "criteria": "criterion",
    "equilibria": "equilibrium",
    "gases": "gas",
    "hypotheses": "hypothesis",
    "indices": "index",
    "lenses": "lens",
    "matrices": "matrix",
    "nuclei": "nucleus",
    "phenomena": "phenomenon",
    "spectra": "spectrum",
    "teeth": "tooth",
    "vertices": "vertex",
    "viruses": "virus",
}

# In a terse note these name the work or the fault, and are no part of the thing's name.
ACTIONS = _words("""
    add adjust align analyse analyze calibrate change changeout check clean complete diagnose
    disconnect fabricate fill fit fix flush inspect install investigate lubricate modify overhaul
    perform rebuild reconnect rectify refill refit refurbish reinstall remove renew repair repairs
    replace replaced replacing reseal reset resample retorque rewire secure swap tighten torque
    troubleshoot upgrade weld
""")
CONDITIONS = _words("""
    awaiting bent blocked blown broke broken burnt burst clogged corroded crack cracked cracking
    cracks damaged defective disconnected dripping failed failing faulty flat found jammed leaking
    leaks loose missing need needed needs noisy overheating required requires seized sheared
    slipping smashed snapped sticking stuck torn tripped tripping u/s unserviceable vibrating
    weeping worn
""")
FAULTS = _words("corrosion damage fault faults leak leakage wear")
# What a machine should do. Most of these follow "not" or "won't" in the work orders.
FUNCTIONS = _words("""
    charge charging close communicate cool cooling crank engage fire function hold idle latch lift
    lock maintain move open opening operate pump raise reach receive release respond restart retract
    rev rotate run running shut slew start stay steer steering stop track turn work
""")
# What a machine needs or gives, and so is missed after "no".
NEEDS = _words("""
    acceleration air charge compression coolant current drive flow fuel grease heat hydraulics
    ignition lube oil output power pressure pwr response reverse rotation signal spark suction
    vacuum voltage water
""")
