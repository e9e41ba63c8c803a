// A stand-in for the EAAI-21 kit, with its signatures and none of its code, and bots that use it.
import java.util.*;

interface GinRummyPlayer {
    void startGame(int seat, int firstSeat, Card[] cards);
    boolean willDrawFaceUpCard(Card card);
    void reportDraw(int seat, Card card);
    Card getDiscard();
    void reportDiscard(int seat, Card card);
    ArrayList<ArrayList<Card>> getFinalMelds();
    void reportFinalMelds(int seat, ArrayList<ArrayList<Card>> melds);
    void reportLayoff(int seat, Card card, ArrayList<Card> meld);
    void reportFinalHand(int seat, ArrayList<Card> hand);
    void reportScores(int[] scores);
}

/** Keeps its hand from the reports alone, plays for least deadwood, and prints each call to standard output. */
class Tracker implements GinRummyPlayer {
    final Random random = new Random();
    final ArrayList<Card> hand = new ArrayList<>();
    int seat, limit = 10;
    Card offered, drawn;
    boolean answering;

    void log(Object... words) {
        StringJoiner line = new StringJoiner(" ");
        for (Object word : words) line.add(String.valueOf(word).replaceAll("[\\[\\],]", ""));
        System.out.println("call " + line);
    }

    static int deadwood(List<Card> cards) {
        if (cards.isEmpty()) return 0;
        Card low = Collections.min(cards, Comparator.comparingInt(card -> card.rank));
        int best = Math.min(low.rank, 10) + deadwood(without(cards, List.of(low)));
        List<Card> set = new ArrayList<>(), run = new ArrayList<>(List.of(low));
        for (Card card : cards) if (card.rank == low.rank) set.add(card);
        if (set.size() >= 3) best = Math.min(best, deadwood(without(cards, set)));
        if (set.size() == 4) {
            for (Card spare : set) best = Math.min(best, deadwood(without(cards, without(set, List.of(spare)))));
        }
        for (int rank = low.rank + 1; rank <= 13 && cards.contains(Card.at(rank, low.suit)); rank++) {
            run.add(Card.at(rank, low.suit));
            if (run.size() >= 3) best = Math.min(best, deadwood(without(cards, run)));
        }
        return best;
    }

    static List<Card> without(List<Card> cards, List<Card> gone) {
        List<Card> rest = new ArrayList<>(cards);
        rest.removeAll(gone);
        return rest;
    }

    public void startGame(int seat, int firstSeat, Card[] cards) {
        this.seat = seat;
        answering = false;
        hand.clear();
        hand.addAll(Arrays.asList(cards));
        if (new HashSet<>(hand).size() != 10) throw new IllegalStateException("dealt " + hand);
        log("startGame", seat, firstSeat, new TreeSet<>(hand));
    }

    public boolean willDrawFaceUpCard(Card card) {
        log("willDrawFaceUpCard", card);
        offered = card;
        List<Card> more = new ArrayList<>(hand);
        more.add(card);
        return deadwood(more) < deadwood(hand);
    }

    public void reportDraw(int seat, Card card) {
        log("reportDraw", seat, card);
        if (seat == this.seat) hand.add(drawn = card);
    }

    public Card getDiscard() {
        log("getDiscard");
        List<Card> choices = drawn == offered ? without(hand, List.of(drawn)) : new ArrayList<>(hand);
        Collections.sort(choices);
        Collections.shuffle(choices, random);
        return Collections.min(choices, Comparator.comparingInt(card -> deadwood(without(hand, List.of(card)))));
    }

    public void reportDiscard(int seat, Card card) {
        log("reportDiscard", seat, card);
        if (seat == this.seat && !hand.remove(card)) throw new IllegalStateException("no " + card + " in " + hand);
    }

    public ArrayList<ArrayList<Card>> getFinalMelds() {
        log("getFinalMelds");
        return answering || deadwood(hand) <= limit ? new ArrayList<>() : null;
    }

    public void reportFinalMelds(int seat, ArrayList<ArrayList<Card>> melds) {
        answering = true;
        TreeSet<Card> cards = new TreeSet<>();
        for (ArrayList<Card> meld : melds) cards.addAll(meld);
        log("reportFinalMelds", seat, melds.size(), cards);
    }

    public void reportLayoff(int seat, Card card, ArrayList<Card> meld) {
        List<Card> longer = new ArrayList<>(meld);
        longer.add(card);
        if (deadwood(longer) > 0) throw new IllegalStateException(card + " does not fit " + meld);
        log("reportLayoff", seat);
    }

    public void reportFinalHand(int seat, ArrayList<Card> cards) {
        if (seat == this.seat && !new HashSet<>(cards).equals(new HashSet<>(hand))) {
            throw new IllegalStateException("holds " + hand + ", not " + cards);
        }
        log("reportFinalHand", seat, new TreeSet<>(cards));
    }

    public void reportScores(int[] scores) {
        log("reportScores", scores[0], scores[1]);
    }
}

class Rash extends Tracker {
    { limit = 30; }
}

class Thrower extends Tracker {
    public Card getDiscard() { throw new IllegalStateException("no\nidea"); }
}

class Librarian extends Tracker {
    { // as the kit's FileResource does, it looks in the class path's first folder
        String folder = getClass().getClassLoader().getResource("").getPath().replace("%20", " ");
        if (!new java.io.File(folder, "Kit.java").exists()) throw new IllegalStateException("no file in " + folder);
    }
}

class Hanger extends Tracker {
    public void reportScores(int[] scores) { while (true) Thread.onSpinWait(); }
}

class Card implements Comparable<Card> {
    public static final HashMap<String, Card> strCardMap = new HashMap<>();
    static final String RANKS = " A23456789TJQK";
    int rank;
    char suit;

    static {
        for (char suit : "CDHS".toCharArray()) {
            for (int rank = 1; rank <= 13; rank++) {
                Card card = new Card();
                card.rank = rank;
                card.suit = suit;
                strCardMap.put(card.toString(), card);
            }
        }
    }

    static Card at(int rank, char suit) { return strCardMap.get("" + RANKS.charAt(rank) + suit); }

    public String toString() { return "" + RANKS.charAt(rank) + suit; }

    public int compareTo(Card other) { return toString().compareTo(other.toString()); }
}
