void risky();

int main() {
	risky();
	try {
		risky();
	} catch (int n) {
		return n;
	}
}
