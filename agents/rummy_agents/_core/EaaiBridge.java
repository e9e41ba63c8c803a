import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/**
 * Calls a GinRummyPlayer for eaai.py. The kit's classes are found through the bot's own class, whatever their package.
 *
 * A request is one line of calls, separated by semicolons. A call is a method's name and its arguments, with spaces
 * between them. Commas separate a list's items, slashes separate melds, and "-" is null. "new SEED" makes a fresh bot.
 * The answer is one line: what the last call returned, or "!" and what went wrong.
 */
public class EaaiBridge {
    static final Map<String, Method> methods = new HashMap<>();
    static Class<?> cardClass;
    static Map<?, ?> cards;
    static Object bot;

    public static void main(String[] args) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        PrintStream answers = new PrintStream(System.out, true, "UTF-8");
        System.setOut(System.err);
        System.setIn(new ByteArrayInputStream(new byte[0]));
        for (String line; (line = requests.readLine()) != null; ) {
            Object result = null;
            try {
                for (String call : line.split(";")) {
                    String[] words = call.split(" ", -1);
                    result = words[0].equals("new") ? newBot(args[0], Long.parseLong(words[1])) : invoke(words);
                }
            } catch (InvocationTargetException error) {
                result = "!threw " + error.getCause() + Arrays.stream(error.getCause().getStackTrace())
                        .filter(frame -> frame.getModuleName() == null) // the bot's own code, and not Java's
                        .findFirst().map(frame -> " at " + frame).orElse("");
            } catch (ReflectiveOperationException | LinkageError | RuntimeException error) {
                result = "!could not be loaded: " + error;
            }
            answers.println(String.valueOf(result).replaceAll("\\s+", " "));
        }
        System.exit(0); // the bot may have started threads
    }

    static Object newBot(String name, long seed) throws ReflectiveOperationException {
        Class<?> botClass = Class.forName(name, true, ClassLoader.getSystemClassLoader());
        Class<?> player = playerInterface(botClass);
        if (player == null) throw new ClassCastException(name + " does not implement GinRummyPlayer");
        for (Method method : player.getMethods()) {
            method.setAccessible(true);
            methods.put(method.getName(), method);
        }
        cardClass = methods.get("willDrawFaceUpCard").getParameterTypes()[0];
        Field byName = cardClass.getField("strCardMap");
        byName.setAccessible(true);
        cards = (Map<?, ?>) byName.get(null);
        Constructor<?> constructor = botClass.getDeclaredConstructor();
        constructor.setAccessible(true);
        bot = constructor.newInstance();
        seedGenerators(new Random(seed));
        return null;
    }

    static Class<?> playerInterface(Class<?> type) {
        if (type == null || type.isInterface() && type.getSimpleName().equals("GinRummyPlayer")) return type;
        Class<?> found = playerInterface(type.getSuperclass());
        for (Class<?> each : type.getInterfaces()) {
            if (found == null) found = playerInterface(each);
        }
        return found;
    }

    /** The kit gives a bot no seed. Seeding the generators in its fields makes most bots repeatable. */
    static void seedGenerators(Random seeds) throws IllegalAccessException {
        for (Class<?> type = bot.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getType() == Random.class && field.trySetAccessible()) {
                    Object generator = field.get(bot);
                    if (generator != null && generator.getClass() == Random.class) {
                        ((Random) generator).setSeed(seeds.nextLong());
                    }
                }
            }
        }
    }

    static Object invoke(String[] words) throws ReflectiveOperationException {
        Method method = methods.get(words[0]);
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            String word = words[i + 1];
            if (types[i] == int.class) {
                arguments[i] = Integer.parseInt(word);
            } else if (types[i] == int[].class) {
                arguments[i] = Arrays.stream(word.split(",")).mapToInt(Integer::parseInt).toArray();
            } else if (types[i] == cardClass) {
                arguments[i] = cards.get(word);
            } else if (types[i].isArray()) {
                arguments[i] = cardList(word).toArray((Object[]) java.lang.reflect.Array.newInstance(cardClass, 0));
            } else {
                arguments[i] = words[0].equals("reportFinalMelds") ? meldList(word) : cardList(word);
            }
        }
        return method.invoke(bot, arguments);
    }

    /** Bots compare cards by identity, so each must be the kit's own object. */
    static ArrayList<Object> cardList(String text) {
        ArrayList<Object> list = new ArrayList<>();
        for (String name : text.split(",")) list.add(cards.get(name));
        return list;
    }

    static ArrayList<Object> meldList(String text) {
        ArrayList<Object> list = new ArrayList<>();
        for (String meld : text.split("/")) {
            if (!meld.isEmpty()) list.add(cardList(meld));
        }
        return list;
    }
}
