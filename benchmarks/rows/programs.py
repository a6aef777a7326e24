"""The programs that are timed. Each takes a namespace and its arrays."""


def haversine(xp, lat1, lon1, lat2, lon2):
    a = xp.sin((lat2 - lat1) * 0.5) ** 2 + xp.cos(lat1) * xp.cos(lat2) * xp.sin((lon2 - lon1) * 0.5) ** 2
    return 12742.0 * xp.asin(xp.sqrt(a))


def smoothed(u):
    return 0.125 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) + 0.5 * u[1:-1, 1:-1]


def stencil(xp, u, out):
    out[1:-1, 1:-1] = smoothed(u)
    return out[1:-1, 1:-1]


def gelu(xp, x):
    return 0.5 * x * (1.0 + xp.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))


def softmax(xp, x):
    e = xp.exp(x - xp.max(x, axis=1, keepdims=True))
    return e / xp.sum(e, axis=1, keepdims=True)


def standardise(xp, x):
    return (x - xp.mean(x, axis=0)) / xp.std(x, axis=0)


def squared_distances(xp, points, centres):
    return xp.sum((points[:, None, :] - centres[None, :, :]) ** 2, axis=2)


def mean_squared_error(xp, x, y):
    return xp.mean((x - y) ** 2)


def adam_step(xp, weights, gradient, first, second):
    first *= 0.9
    first += 0.1 * gradient
    second *= 0.999
    second += 0.001 * gradient * gradient
    return weights - 0.001 * first / (xp.sqrt(second) + 1e-8), first, second


def chain(xp, x):
    for _ in range(500):
        x = x * 0.999 + 0.001
    return x


def small_training_steps(xp, data, targets, weights):
    for _ in range(20):
        weights = weights - 0.001 * (data.T @ (xp.tanh(data @ weights) - targets))
    return weights


def fit(estimator, attribute, supervised=False):
    """A program that fits a scikit-learn estimator, given as a function of the `sklearn` package."""

    def program(xp, data, labels):
        import sklearn

        with sklearn.config_context(array_api_dispatch=True):
            return getattr(estimator(sklearn).fit(data, labels if supervised else None), attribute)

    return program


def scipy_call(module, name, **options):
    def program(xp, *arrays):
        import scipy

        return getattr(getattr(scipy, module), name)(*arrays, **options)

    return program
