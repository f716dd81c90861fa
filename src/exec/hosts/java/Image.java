package refute;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;

/** One loaded copy of the program. Keeping it for many runs keeps its compiled code and its lambdas. */
final class Image {
    private static final String INITIALISER = "refute$initialise";

    private final Method main;
    /** The main class's static initialiser, if refute has made a plain method of it. */
    private final Method initialiser;
    private final Map<Field, Object> firstValues = new HashMap<>();

    Image(Class<?> mainClass) throws ReflectiveOperationException {
        main = mainClass.getMethod("main", String[].class);
        main.setAccessible(true);
        initialiser = initialiserOf(mainClass);
    }

    private static Method initialiserOf(Class<?> mainClass) {
        for (Method method : mainClass.getDeclaredMethods()) {
            if (!method.getName().equals(INITIALISER)) continue;
            method.setAccessible(true);
            return method;
        }
        return null;
    }

    ClassLoader loader() {
        return main.getDeclaringClass().getClassLoader();
    }

    void run(String[] arguments) throws ReflectiveOperationException {
        if (initialiser != null) initialiser.invoke(null);
        main.invoke(null, (Object) arguments);
    }

    void saveStaticFields(Class<?> owner) throws IllegalAccessException {
        for (Field field : owner.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers()) || Modifier.isFinal(field.getModifiers())) continue;
            field.setAccessible(true);
            firstValues.put(field, field.get(null));
        }
    }

    void restoreStaticFields() throws IllegalAccessException {
        for (Map.Entry<Field, Object> first : firstValues.entrySet()) first.getKey().set(null, first.getValue());
    }
}
